package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/results"
	"github.com/rmbench/rmbench/internal/study/words"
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

// lockGrid has the locks most waited for, and the holders that the others wait behind, which may hardly wait themselves.
func lockGrid(subjects []subject) grid {
	g := grid{Title: "Who holds the locks, and who waits for them", Folded: true, Columns: []column{
		strategyColumn, {Head: "lock", Kind: short}, {Head: "taken by", Kind: short}, numberColumn("lag caused", "share of the lag"),
		numberColumn("held", "hold-sec/s"), numberColumn("of which shared", "shared-hold-sec/s"), numberColumn("waited", "wait-sec/s"),
		{Head: "contended", Kind: numeric}, {Head: "acquisitions/s", Kind: numeric},
	}}
	for _, s := range subjects {
		for _, l := range notableLocks(s.Row) {
			caused := noValue
			contended := noValue
			acquisitions := noValue
			if l.caused > 0 {
				g.Caption = "Lag caused is the share of the worst queue's lag that was spent waiting behind this holder."
				caused = numberCell(words.Percent(l.caused), l.caused)
			}
			if l.Acquisitions > 0 {
				share := l.Contended / l.Acquisitions
				contended = numberCell(fmt.Sprintf("%.1f%%", 100*share), share)
				acquisitions = numberCell(number(l.Acquisitions), l.Acquisitions)
			}
			g.Rows = append(g.Rows, []cell{
				strategyCell(s.style), {Text: l.Class}, {Text: l.Op}, caused, rateCell(l.Hold), rateCell(l.Shared), rateCell(l.Wait), contended, acquisitions,
			})
		}
	}
	g.dropEmptyColumns()
	return g
}

// notableLock is the use of a lock, with the share of the worst queue's lag that is blamed on its holder.
type notableLock struct {
	results.LockUse
	caused float64
}

// notableLocks are the most blamed holders, then those of the longest waits and the longest hold.
func notableLocks(row results.Row) (notable []notableLock) {
	var all []notableLock
	longestHold := 0.0
	for _, use := range row.Locks() {
		all = append(all, notableLock{LockUse: use})
		longestHold = max(longestHold, use.Hold)
	}
	for _, cause := range row.Causes(row.Queue()) {
		if !isLockWait(cause) || cause.HolderOp == "" {
			continue
		}
		i := slices.IndexFunc(all, func(l notableLock) bool { return l.Class == cause.Class && l.Op == cause.HolderOp })
		if i < 0 { // a step of an operation, which takes no lock of its own
			i = len(all)
			all = append(all, notableLock{LockUse: results.LockUse{Class: cause.Class, Op: cause.HolderOp}})
		}
		all[i].caused += cause.Share
	}
	for i, l := range all {
		if i < topLocks && l.Wait > 0 || l.Hold == longestHold || l.caused >= 0.05 {
			notable = append(notable, l)
		}
	}
	slices.SortStableFunc(notable, func(a, b notableLock) int { return cmp.Compare(b.caused, a.caused) })
	return notable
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
