package report

import (
	"cmp"
	"strings"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/folder"
	"github.com/rmbench/rmbench/internal/study/words"
)

// heading says in a line what was run, at one point of a sweep or at none.
func (r result) heading(at folder.Point) string {
	facts, p := r.facts(at), r.Parameters
	switch runs := words.Counted(max(r.Count, 1), "run"); {
	case len(r.Searches) > 0, r.Advice != nil:
	case p.Duration > 0 && !p.ClosedLoop && p.Cycle == 0:
		facts = append(facts, runs+" of "+sample.Seconds(p.Duration))
	default:
		facts = append(facts, runs)
	}
	heading := words.When(r.IsForecast(), "Forecast of ") + p.Scenario + ": " + strings.Join(facts, ", ")
	if coverage := r.coverage(); coverage != "" {
		return heading + ", over " + coverage
	}
	return heading
}

// coverage says how much of a load that repeats its runs, or the sizes that its searches report, had to last.
func (r result) coverage() string {
	window := r.Parameters.Duration
	if len(r.Searches) > 0 {
		window = max(window, r.Searches[0].LongWindow)
	}
	return r.Parameters.Coverage(window)
}

// heldReservations reads like "2,000 reservations" if a flag keeps them from growing with the nodes, and is otherwise empty.
func (r result) heldReservations() string {
	searched, _ := r.Searched()
	return words.When(r.given().Reservations > 0 && (searched == folder.VaryNodes || len(r.Axes.Nodes) > 0), words.Counted(r.Parameters.Reservations, "reservation"))
}

// facts are the size, the costs and the cores, but for what is swept or searched and has no value at the point.
func (r result) facts(at folder.Point) []string {
	p := r.Parameters
	searched, maxLag := r.Searched()
	if len(r.Axes.Nodes) > 0 || searched == folder.VaryNodes {
		p.Nodes, p.Reservations = at.Nodes, 0 // they grow with the nodes
	}
	costs := "no added costs"
	if model := r.CostModel; model != nil {
		costs = model.Source + " costs" + words.When(model.Name != p.Scenario, " ("+model.Name+")") + words.When(model.Asleep, " paid asleep")
	}
	cores := cmp.Or(p.ForecastCores, r.Machine.Cores)
	if len(r.Axes.ForecastCores) > 0 {
		cores = at.ForecastCores
	}
	return words.NonEmpty(
		words.When(p.Nodes > 0, words.Counted(p.Nodes, "node")),
		words.When(p.Reservations > 0 && searched == "", words.Counted(p.Reservations, "reservation")),
		pointWords(folder.Point{Workers: at.Workers, Procs: at.Procs}),
		words.When(r.heldReservations() != "", r.heldReservations()+" at every size"),
		costs,
		words.When(cores > 0, words.Counted(cores, "core")),
		words.When(searched != "", "p99 lag within "+sample.Seconds(maxLag)))
}
