package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rmbench/rmbench/internal/study/decide"
	"github.com/rmbench/rmbench/internal/study/folder"
	"github.com/rmbench/rmbench/internal/study/words"
)

// noteSweep opens the answer with the size at which each strategy falls behind, or else with the cores that help it.
// The figures of each point are left to the table.
func (r result) noteSweep(d *draft) {
	var bySize, byCores []predicate
	for _, reach := range r.Reaches {
		bySize = append(bySize, reachWords(reach))
	}
	for _, scaling := range r.Scalings {
		byCores = append(byCores, scalingWords(scaling))
	}
	d.sweep = cmp.Or(sayOfEach(bySize, folder.NodesAxis.Others(r.Point())), sayOfEach(byCores, folder.CoresAxis.Others(r.Point())))
	if !r.Last().AllOverloaded() {
		return
	}
	for _, t := range slices.Backward(r.Tables) {
		if t.Ranking.First != "" && !t.AllOverloaded() { // the last point ranks nothing, so this one belongs in the answer
			d.demote(tableDraft(t).lead.after(atWords(t.Point)).sentence())
			return
		}
	}
}

// predicate is what is said of a strategy. Its verb is split where the s of the singular goes.
type predicate struct{ strategy, verb, rest string }

func (p predicate) of(subjects int) string {
	return p.verb + words.When(subjects == 1 && p.verb != "", "s") + p.rest
}

func reachWords(reach decide.Reach) predicate {
	var recovered []string
	for _, nodes := range reach.Recovered {
		recovered = append(recovered, words.Counted(nodes, "node"))
	}
	despite := words.When(len(recovered) > 0, ", despite an overload at "+words.List(recovered))
	if reach.BehindFrom > 0 {
		return predicate{reach.Strategy, "fall", " behind from " + words.Counted(reach.BehindFrom, "node") + despite}
	}
	return predicate{reach.Strategy, "still keep", " up at " + words.Counted(reach.Largest, "node") + despite}
}

func scalingWords(s decide.Scaling) predicate {
	cores := words.Counted(s.Cores, "core")
	switch {
	case s.Overloaded:
		return predicate{s.Strategy, "fall", " behind even with " + words.Counted(s.Most, "core")}
	case s.Beyond == decide.Better:
		return predicate{s.Strategy, "still gain", " at " + cores}
	case s.Beyond == decide.CannotTell:
		return predicate{s.Strategy, "", "may gain beyond " + cores + " (cannot tell)"}
	case s.Cores == s.Fewest:
		return predicate{s.Strategy, "gain", fmt.Sprintf(" nothing from %d to %d cores", s.Fewest, s.Most)}
	}
	return predicate{s.Strategy, "gain", " no more beyond " + cores}
}

// limitWords read like "the scheduler lock, held 98% of the time". They are empty for nil.
func limitWords(limit *decide.Limit) string {
	switch {
	case limit == nil:
		return ""
	case limit.Busy:
		return lockName(limit.Lock.Class) + ", " + held(limit.Lock)
	case limit.Lock.Class == "":
		return "not a lock (" + spentOn(limit.In, limit.Cause, true) + ")"
	}
	return fmt.Sprintf("not shown to be a lock (most blamed: %s, %s)", lockName(limit.Lock.Class), held(limit.Lock))
}

// sayOfEach says each predicate once, of all the strategies that it is true of, after the values at which the other axes are held.
func sayOfEach(predicates []predicate, held folder.Point) clause {
	if len(predicates) == 0 {
		return clause{}
	}
	var clauses []string
	for _, alike := range groupBy(predicates, func(p predicate) [2]string { return [2]string{p.verb, p.rest} }) {
		var names []string
		for _, p := range alike {
			names = append(names, p.strategy)
		}
		clauses = append(clauses, words.List(names)+" "+alike[0].of(len(alike)))
	}
	return clause{strings.Join(clauses, "; "), true}.after(atWords(held))
}
