package folder

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/rmbench/rmbench/core/dispatch/sample"
)

// upgrade gives a study that was just read the shape of one that is made today.
func (s *Study) upgrade() {
	s.Parameters.upgrade()
	for _, run := range s.Runs() {
		upgradeCosts(run)
	}
	if s.Advice != nil {
		s.Advice.upgrade()
	}
	s.Derive()
}

// upgrade names the metric that decided before one was stored.
func (p *Parameters) upgrade() {
	if p.ClosedLoop {
		p.Metric = cmp.Or(p.Metric, sample.GrantRate)
	}
	p.Metric = cmp.Or(p.Metric, sample.P99Lag)
}

// upgradeCosts makes a model of the bare costs that the first release stored.
func upgradeCosts(run *sample.Sample) {
	if run.CostModel != nil || len(run.Costs) == 0 {
		return
	}
	run.CostModel = &sample.CostModel{Name: "--cost or " + run.Scenario, Source: "declared"}
	for _, op := range slices.Sorted(maps.Keys(run.Costs)) {
		run.CostModel.Costs = append(run.CostModel.Costs, sample.Cost{Op: op, CPU: run.Costs[op]})
	}
}

func (a *Advice) upgrade() {
	a.Baseline.upgrade()
	for _, changes := range [][]Change{a.Changes, a.Path} {
		for i := range changes {
			changes[i].upgrade()
		}
	}
	for i := range a.Confirmed {
		a.Confirmed[i].Forecast.upgrade()
	}
}

// upgrade finds the culprit in the words of a bottleneck, which are all that an older folder has.
// It is the one place where words are read back.
func (e *Ending) upgrade() {
	if e.Bottleneck == "" || e.Culprit != (Culprit{}) {
		return
	}
	name, lock, _ := strings.Cut(strings.TrimSuffix(e.Bottleneck, " lock)"), " (")
	known := []Culprit{{Kind: SlowPlanStep}, {Kind: SkippedRounds}, {Kind: NoCore}, {Kind: Holder, Lock: lock}, {Kind: Work}}
	for _, station := range sample.Stations() {
		known = append(known, Culprit{Kind: Unblamed, In: station})
	}
	switch i := slices.IndexFunc(known, func(c Culprit) bool { return c.String() == e.Bottleneck }); {
	case i >= 0:
		e.Culprit = known[i]
	case lock != "":
		e.Culprit = Culprit{Kind: Holder, Operation: name, Lock: lock}
	default:
		e.Culprit = Culprit{Kind: Work, Operation: name}
	}
}
