package folder

import (
	"encoding/json"
	"maps"

	"github.com/rmbench/rmbench/internal/study/words"
	"github.com/rmbench/rmbench/loadgen/input"
)

// The plain types lack the methods below. A field of the struct that embeds one hides its own.
type (
	plainStudy      Study
	plainProbe      Probe
	plainParameters Parameters
)

type storedStudy struct {
	*plainStudy
	// Load has each flag as --NAME=VALUE. It is empty, and not absent, if none was given.
	Load    []string       `json:"load,omitzero"`
	Samples []storedSample `json:"samples,omitempty"`
}

// MarshalJSON writes the load and the samples in their stored shape.
func (s *Study) MarshalJSON() ([]byte, error) {
	stored := storedStudy{plainStudy: (*plainStudy)(s)}
	if s.Load != nil {
		stored.Load = append([]string{}, s.Load.Args()...)
	}
	for _, run := range s.Samples {
		stored.Samples = append(stored.Samples, storeSample(run))
	}
	return json.Marshal(stored)
}

// UnmarshalJSON reads them.
func (s *Study) UnmarshalJSON(data []byte) error {
	stored := storedStudy{plainStudy: (*plainStudy)(s)}
	err := json.Unmarshal(data, &stored)
	// A flag that is no longer taken costs the folder only its commands to try next.
	if load, refused := input.Parse(stored.Load); stored.Load != nil && refused == nil {
		s.Load = &load
	}
	for _, run := range stored.Samples {
		s.Samples = append(s.Samples, run.open())
	}
	return err
}

type storedProbe struct {
	*plainProbe
	Sample storedSample `json:"sample"`
}

// MarshalJSON writes the sample in its stored shape.
func (p *Probe) MarshalJSON() ([]byte, error) {
	return json.Marshal(storedProbe{(*plainProbe)(p), storeSample(p.Sample)})
}

// UnmarshalJSON reads it.
func (p *Probe) UnmarshalJSON(data []byte) error {
	stored := storedProbe{plainProbe: (*plainProbe)(p)}
	err := json.Unmarshal(data, &stored)
	p.Sample = stored.Sample.open()
	return err
}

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
