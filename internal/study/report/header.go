package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/results"
	"github.com/rmbench/rmbench/internal/study/words"
)

// header is the top of the page: the answer, and what a reader must know before trusting it.
type header struct {
	Title, Facts string
	// Lead is the finding's first sentence, and Rest what explains and qualifies it.
	Lead string
	Rest []string
	// Outcome is empty for one strategy, which nothing was compared with.
	Outcome results.Outcome
	Notices []string
}

func newHeader(study *results.Study) header {
	finding := study.Finding()
	h := header{
		Title: "rmbench" + words.When(study.IsForecast(), " forecast") + ": " + study.Parameters.Scenario,
		Facts: strings.Join(facts(study, results.Point{}), " · "), Lead: finding.Reason, Rest: finding.Sentences[1:],
	}
	if len(study.Strategies) > 1 {
		h.Outcome = finding.Outcome
	}
	if i := slices.IndexFunc(h.Rest, func(s string) bool { return strings.HasPrefix(s, "Warning: ") }); i >= 0 {
		h.Notices = []string{h.Rest[i]}
		h.Rest = slices.Delete(h.Rest, i, i+1)
	}
	if study.IsForecast() {
		h.Notices = append(h.Notices, "This is a forecast, not a measurement: the model's costs were paid on virtual cores. "+
			"It leaves out the collector, caches and NUMA.")
	}
	if study.Parameters.Unmetered {
		h.Notices = append(h.Notices, "The lock meter was off, so there is no blame and there are no lock times.")
	}
	return h
}

// facts say in a few words what was run, at one point of a sweep or at none.
func facts(study *results.Study, at results.Point) []string {
	p := study.Parameters
	if len(study.Axes.Nodes)+len(study.Searches) > 0 {
		p.Nodes = 0
	}
	if len(study.Axes.ForecastCores) > 0 {
		p.ForecastCores = 0
	}
	all := []string{p.Scenario}
	if nodes := cmp.Or(at.Nodes, p.Nodes); nodes > 0 {
		all = append(all, words.Counted(nodes, "node"))
	}
	if others := (results.Point{Workers: at.Workers, Procs: at.Procs}).String(); others != "" {
		all = append(all, others)
	}
	if p.Duration > 0 && !p.ClosedLoop && len(study.Searches) == 0 {
		all = append(all, sample.Seconds(p.Duration)+" a run")
	}
	switch cores := cmp.Or(at.ForecastCores, p.ForecastCores); {
	case cores > 0:
		all = append(all, "forecast for "+words.Counted(cores, "core"))
	case study.IsForecast():
		all = append(all, "forecast")
	default:
		all = append(all, "measured on "+words.Counted(study.Machine.Cores, "core"))
	}
	if study.CostModel == nil {
		return append(all, "no added costs")
	}
	return append(all, "costs: "+study.CostModel.String())
}
