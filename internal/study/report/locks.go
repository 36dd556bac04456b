package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/results"
)

const topLocks = 5

func locks(subjects []subject) section {
	s := section{ID: "locks", Title: "Locks",
		Intro: "Summed over all goroutines and all locks of a class, so a total can pass one second a second."}
	subjects = slices.DeleteFunc(slices.Clone(subjects), func(s subject) bool { return len(s.Locks()) == 0 })
	if len(subjects) == 0 {
		return s
	}
	waited := map[string]float64{}
	for _, subject := range subjects {
		for _, lock := range subject.Locks() {
			waited[lock.Class] += lock.Wait
		}
	}
	classes := slices.Sorted(maps.Keys(waited))
	slices.SortStableFunc(classes, func(a, b string) int { return cmp.Compare(waited[b], waited[a]) })

	waiting := axis{label: "time waiting in each second (log scale)", format: sample.Seconds, floor: 1e-6, include: []float64{0, 1}}
	wait := lockFigure(subjects, classes, waiting, func(l results.LockUse) float64 { return l.Wait })
	wait.Title = "Wait by lock class"
	wait.Caption = "How long goroutines waited for each class of lock. A strategy has no line for one that it does not take."

	// Not logarithmic, where a lock that is half busy would look full.
	held := axis{label: "time held in each second", format: sample.Seconds, include: []float64{1}}
	hold := lockFigure(subjects, classes, held, func(l results.LockUse) float64 { return l.Hold })
	hold.Title = "Hold by lock class"
	hold.Caption = "How long each class was held, readers' time included. A single mutex that nears 1 s can do no more."

	s.Figures = []figure{wait, hold}
	s.Details = []grid{lockGrid(subjects)}
	return s
}

func lockGrid(subjects []subject) grid {
	g := grid{Title: "The locks most waited for and held, by operation", Folded: true, Columns: []column{
		strategyColumn, {Head: "lock", Kind: short}, {Head: "taken by", Kind: short},
		{Head: "acquisitions/s", Kind: numeric}, {Head: "contended", Kind: numeric},
		numberColumn("wait", "wait-sec/s"), numberColumn("hold", "hold-sec/s"), numberColumn("of which shared", "shared-hold-sec/s"),
	}}
	for _, s := range subjects {
		locks := s.Locks()
		// The operation that makes the others wait may hardly wait itself.
		holder := slices.MaxFunc(locks, func(a, b results.LockUse) int { return cmp.Compare(a.Hold, b.Hold) })
		for i, l := range locks {
			if i < topLocks || l == holder {
				contended := l.Contended / max(l.Acquisitions, 1e-9)
				g.Rows = append(g.Rows, []cell{
					strategyCell(s.style), {Text: l.Class}, {Text: l.Op}, numberCell(number(l.Acquisitions), l.Acquisitions),
					numberCell(fmt.Sprintf("%.1f%%", 100*contended), contended), rateCell(l.Wait), rateCell(l.Hold), rateCell(l.Shared),
				})
			}
		}
	}
	g.dropEmptyColumns()
	return g
}

func rateCell(seconds float64) cell {
	if seconds == 0 {
		return noValue
	}
	return numberCell(sample.LockWait.Format(seconds), seconds)
}

func lockFigure(subjects []subject, classes []string, x axis, measure func(results.LockUse) float64) figure {
	c := chart{rows: classes, x: x}
	var f figure
	for i, s := range subjects {
		f.legend.add(s.style.Name, mark{line: s.style.line()})
		for row, class := range classes {
			if use := s.LockUse(class); use.Class != "" {
				c.marks = append(c.marks, stem(measure(use), stagger(row, i, len(subjects), 0.75), s.style, dot(s.style.color))...)
			}
		}
	}
	f.chart = byRow(c, stemsHeight(len(subjects)))
	return f
}
