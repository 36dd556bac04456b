package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/decide"
	"github.com/rmbench/rmbench/internal/study/words"
)

func locks(subjects []subject) section {
	s := section{ID: "locks", Title: "Locks",
		Intro: "Summed over all goroutines and all locks of a class, so a total can pass one second a second."}
	subjects = slices.DeleteFunc(slices.Clone(subjects), func(s subject) bool { return len(s.Locks()) == 0 })
	waited := map[string]float64{}
	for _, subject := range subjects {
		for _, lock := range subject.Locks() {
			waited[lock.Class] += lock.Wait
		}
	}
	classes := slices.Sorted(maps.Keys(waited))
	slices.SortStableFunc(classes, func(a, b string) int { return cmp.Compare(waited[b], waited[a]) })

	waiting := axis{label: "time waiting in each second (log scale)", format: sample.Seconds, logFrom: 1e-6, include: []float64{0, 1}}
	wait := lockFigure(subjects, classes, waiting, func(l decide.LockUse) float64 { return l.Wait })
	wait.Title = "Wait by lock class"
	wait.Caption = "How long goroutines waited for each class of lock. A strategy has no line for one that it does not take."

	// Not logarithmic, where a lock that is half busy would look full.
	held := axis{label: "time held in each second", format: sample.Seconds, include: []float64{1}}
	hold := lockFigure(subjects, classes, held, func(l decide.LockUse) float64 { return l.Hold })
	hold.Title = "Hold by lock class"
	hold.Caption = "How long each class was held, readers' time included. A single mutex that nears 1 s can do no more."

	s.Figures = []figure{wait, hold}
	s.Details = []grid{lockGrid(subjects)}
	return s
}

// lockGrid has the locks most waited for, and the holders that the others wait behind, which may hardly wait themselves.
func lockGrid(subjects []subject) grid {
	g := grid{Title: "Who holds the locks, and who waits for them", Folded: true}
	rateCell := func(head, csvHead string, seconds float64) cell {
		return numberCell(head, sample.LockWait.Format(seconds), digits(csvHead, seconds)).onlyIf(seconds != 0)
	}
	for _, s := range subjects {
		for _, l := range s.NotableLocks() {
			if l.Caused > 0 {
				g.Caption = "Lag caused is the share of the worst queue's lag that was spent waiting behind this holder."
			}
			contended := l.Contended / l.Acquisitions
			g.add(
				strategyCell(s.style),
				textCell("lock", short, l.Class),
				textCell("taken by", short, l.Op),
				numberCell("lag caused", words.Percent(l.Caused), digits("share of the lag", l.Caused)).onlyIf(l.Caused > 0),
				rateCell("held", "hold-sec/s", l.Hold),
				rateCell("of which shared", "shared-hold-sec/s", l.Shared),
				rateCell("waited", "wait-sec/s", l.Wait),
				numberCell("contended", fmt.Sprintf("%.1f%%", 100*contended), digits("contended", contended)).onlyIf(l.Acquisitions > 0),
				countCell("acquisitions/s", l.Acquisitions).onlyIf(l.Acquisitions > 0))
		}
	}
	return g.withoutEmptyColumns()
}

func lockFigure(subjects []subject, classes []string, x axis, measure func(decide.LockUse) float64) figure {
	f := figure{chart: chart{rows: classes, x: x}, rowHeight: stemsHeight(len(subjects))}
	for i, s := range subjects {
		f.strategies.add(s.style.Name, mark{line: s.style.line()})
		for row, class := range classes {
			if use := s.LockUse(class); use.Class != "" {
				f.add(stem(measure(use), stagger(row, i, len(subjects), 0.75), s.style, dot.in(s.style.color))...)
			}
		}
	}
	return f
}
