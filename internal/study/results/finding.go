package results

import (
	"fmt"
	"strings"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/words"
)

// Finding is what a study shows.
type Finding struct {
	Metric  sample.Unit `json:"metric"`
	Outcome Outcome     `json:"outcome"`
	// Best has the best strategy first, then those that cannot be told from it. It is empty when inconclusive.
	Best []string `json:"best"`
	// Reason is the first sentence. In a sweep, it and the fields above are about the last point.
	Reason string `json:"reason"`
	// Sentences give the main result first, then what qualifies it. They are plain text.
	Sentences []string `json:"sentences"`
}

// Outcome is the kind of a finding.
type Outcome string

// The outcomes.
const (
	Winner       Outcome = "winner"       // the best beats every strategy that is not in Best, and there is one
	Tie          Outcome = "tie"          // all in Best are shown to be close, and the baseline is among them
	Inconclusive Outcome = "inconclusive" // these samples cannot say
)

func (f Finding) String() string { return strings.Join(f.Sentences, " ") }

func (f *Finding) say(format string, args ...any) {
	f.Sentences = append(f.Sentences, fmt.Sprintf(format, args...))
}

// Finding puts the study into words.
func (s *Study) Finding() Finding {
	var finding Finding
	if len(s.Searches) > 0 {
		finding = s.capacityFinding()
	} else {
		finding = s.comparisonFinding()
	}
	s.noteWorkers(&finding)
	s.noteMachine(&finding)
	if !s.Complete {
		finding.say("The study stopped early; these are the samples that finished.")
	}
	if s.IsForecast() { // any sentence may be quoted alone
		for i, sentence := range finding.Sentences {
			if i > 0 {
				sentence = "Forecast: " + sentence
			}
			finding.Sentences[i] = sentence
		}
	}
	if finding.Outcome == Inconclusive {
		finding.Best = []string{} // not null, in JSON
	}
	finding.Reason = finding.Sentences[0]
	return finding
}

func (s *Study) comparisonFinding() Finding {
	tables := s.Tables()
	if len(tables) == 0 {
		return Finding{Metric: s.Parameters.Headline(), Outcome: Inconclusive, Sentences: []string{"No strategy was run."}}
	}
	last := tables[len(tables)-1]
	finding := last.finding(s.setting(last.Point))
	if len(tables) > 1 {
		s.noteSizes(&finding, tables)
		s.noteScaling(&finding, tables)
		for _, table := range tables[:len(tables)-1] {
			finding.say("At %s, %s.", table.Point, table.summary())
		}
	}
	return finding
}

// setting opens the first sentence, so that it can be quoted alone: "In steady at 2,700 nodes with measured costs".
func (s *Study) setting(at Point) string {
	p := s.Parameters
	text := "In " + p.Scenario
	if s.IsForecast() {
		text = "In a forecast of " + p.Scenario
	}
	if len(s.Searches) == 0 && at.Nodes == 0 || len(s.Searches) > 0 && s.Searches[0].Vary != VaryNodes {
		at.Nodes = p.Nodes
	}
	if at.Nodes > 0 {
		text += " at " + words.Counted(at.Nodes, "node")
	}
	if at.ForecastCores == 0 {
		at.ForecastCores = p.ForecastCores
	}
	if at.ForecastCores > 0 {
		text += " on " + words.Counted(at.ForecastCores, "core")
	}
	var with []string
	if at.Workers > 0 {
		with = append(with, words.Counted(at.Workers, "worker"))
	}
	if at.Procs > 0 {
		with = append(with, fmt.Sprint("GOMAXPROCS ", at.Procs))
	}
	if s.CostModel != nil {
		with = append(with, s.CostModel.Source+" costs")
	}
	if len(with) > 0 {
		text += " with " + words.List(with)
	}
	return text
}

// noteSizes says from which size each strategy falls behind, with the other axes at their last values.
func (s *Study) noteSizes(finding *Finding, tables []Table) {
	if len(s.Axes.Nodes) == 0 || s.Parameters.ClosedLoop {
		return
	}
	held := nodesAxis.Others(tables[len(tables)-1].Point)
	tables = nodesAxis.Along(tables, held)
	var parts []string
	for i, strategy := range s.Strategies {
		if text := sizesKeptUp(tables, i); text != "" {
			parts = append(parts, strategy+" "+text)
		}
	}
	opening := "By size"
	if held != (Point{}) {
		opening += " at " + held.String()
	}
	if len(parts) > 0 {
		finding.say("%s: %s.", opening, strings.Join(parts, "; "))
	}
}

func sizesKeptUp(tables []Table, row int) string {
	var from, largest int
	var recovered []string
	for _, table := range tables {
		switch r := table.Rows[row]; {
		case len(r.Samples) == 0:
			continue
		case !r.IsOverloaded() && from > 0:
			recovered, from = append(recovered, words.Counted(from, "node")), 0
		case r.IsOverloaded() && from == 0:
			from = table.Point.Nodes
		}
		largest = table.Point.Nodes
	}
	text := "keeps up at " + words.Counted(largest, "node")
	switch {
	case largest == 0:
		return ""
	case from > 0:
		text = "falls behind from " + words.Counted(from, "node")
	case len(recovered) == 0:
		return "keeps up at every size to " + words.Counted(largest, "node")
	}
	if len(recovered) > 0 {
		text += ", but was overloaded at " + words.List(recovered)
	}
	return text
}
