package folder

import (
	"encoding/json"
	"maps"

	"github.com/rmbench/rmbench/internal/study/words"
	"github.com/rmbench/rmbench/loadgen/input"
)

// storedStudy is a study as study.json has it. In these types, a field hides the embedded one of the same name.
type storedStudy struct {
	Study
	// Load has each flag as --NAME=VALUE. It is empty, and not absent, if none was given.
	Load     []string       `json:"load,omitzero"`
	Samples  []storedSample `json:"samples,omitempty"`
	Searches []storedSearch `json:"searches,omitempty"`
}

type storedSearch struct {
	Search
	Probes []storedProbe `json:"probes,omitempty"`
}

type storedProbe struct {
	Probe
	Sample storedSample `json:"sample"`
}

func (s *Study) stored() storedStudy {
	stored := storedStudy{Study: *s}
	if s.Load != nil {
		stored.Load = append([]string{}, s.Load.Args()...)
	}
	for _, run := range s.Samples {
		stored.Samples = append(stored.Samples, storeSample(run))
	}
	for _, search := range s.Searches {
		var probes []storedProbe
		for _, probe := range search.Probes {
			probes = append(probes, storedProbe{probe, storeSample(probe.Sample)})
		}
		stored.Searches = append(stored.Searches, storedSearch{search, probes})
	}
	return stored
}

func (stored storedStudy) open() *Study {
	s := &stored.Study
	// A flag that is no longer taken costs the folder only its commands to try next.
	if load, err := input.Parse(stored.Load); stored.Load != nil && err == nil {
		s.Load = &load
	}
	for _, run := range stored.Samples {
		s.Samples = append(s.Samples, run.open())
	}
	for _, search := range stored.Searches {
		for _, probe := range search.Probes {
			probe.Probe.Sample = probe.Sample.open()
			search.Search.Probes = append(search.Search.Probes, probe.Probe)
		}
		s.Searches = append(s.Searches, search.Search)
	}
	return s
}

// plainParameters lacks the methods below.
type plainParameters Parameters

// storedParameters has fields for the flags that format version 1 began with, and the others by name.
type storedParameters struct {
	plainParameters
	PreemptOn string            `json:"preemptOn,omitempty"`
	Speed     json.Number       `json:"speed,omitempty"`
	Queues    string            `json:"queues,omitempty"`
	Trace     string            `json:"trace,omitempty"`
	Topology  string            `json:"topology,omitempty"`
	Other     map[string]string `json:"other,omitempty"`
}

func (p *storedParameters) fields() map[string]*string {
	return map[string]*string{
		"preempt-on": &p.PreemptOn, "speed": (*string)(&p.Speed), "queues": &p.Queues, "trace": &p.Trace, "topology": &p.Topology,
		"unmetered": new(words.When(p.Unmetered, "true")), // its field is among the plain ones
	}
}

// MarshalJSON writes the given flags in their stored shape.
func (p Parameters) MarshalJSON() ([]byte, error) {
	stored := storedParameters{plainParameters: plainParameters(p), Other: maps.Clone(p.Given)}
	for name, field := range stored.fields() {
		*field = p.Given[name]
		delete(stored.Other, name)
	}
	return json.Marshal(stored)
}

// UnmarshalJSON reads them.
func (p *Parameters) UnmarshalJSON(data []byte) error {
	var stored storedParameters
	err := json.Unmarshal(data, &stored)
	*p = Parameters(stored.plainParameters)
	p.Given = map[string]string{}
	maps.Copy(p.Given, stored.Other)
	for name, field := range stored.fields() {
		if *field != "" {
			p.Given[name] = *field
		}
	}
	return err
}
