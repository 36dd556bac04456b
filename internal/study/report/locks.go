package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/rmbench/rmbench/core/dispatch/sample"
)

const topLocks = 5

// lockUse is a strategy's locks in each second of its runs, the longest waited for first.
type lockUse struct {
	style style
	locks []lockRate
}

type lockRate struct {
	class, op                                   string
	acquisitions, contended, wait, hold, shared float64
}

func (l lockRate) row(s style) []cell {
	rate := func(seconds float64) cell { return numberCell(sample.LockWait.Format(seconds), seconds) }
	contended, shared := l.contended/l.acquisitions, noValue
	if l.shared > 0 {
		shared = rate(l.shared)
	}
	return []cell{
		strategyCell(s), {Text: l.class}, {Text: l.op}, numberCell(number(l.acquisitions), l.acquisitions),
		numberCell(fmt.Sprintf("%.1f%%", 100*contended), contended), rate(l.wait), rate(l.hold), shared,
	}
}

func locks(subjects []subject) section {
	s := section{ID: "locks", Title: "Locks",
		Intro: "Summed over all goroutines and all locks of a class, so a total can pass one second a second."}
	busiest := grid{Title: "The locks most waited for and held, by operation", Folded: true, Columns: []column{
		strategyColumn, {Head: "lock", Kind: words}, {Head: "taken by", Kind: words},
		{Head: "acquisitions/s", Kind: numeric}, {Head: "contended", Kind: numeric},
		numberColumn("wait", "wait-sec/s"), numberColumn("hold", "hold-sec/s"), numberColumn("of which shared", "shared-hold-sec/s"),
	}}
	var uses []lockUse
	waited := map[string]float64{}
	for _, subject := range subjects {
		use := lockUse{subject.style, lockRates(subject.Samples)}
		if len(use.locks) == 0 {
			continue
		}
		uses = append(uses, use)
		// The operation that makes the others wait may hardly wait itself.
		holder := slices.MaxFunc(use.locks, func(a, b lockRate) int { return cmp.Compare(a.hold, b.hold) })
		for i, l := range use.locks {
			waited[l.class] += l.wait
			if i < topLocks || l == holder {
				busiest.Rows = append(busiest.Rows, l.row(use.style))
			}
		}
	}
	if len(uses) == 0 {
		return s
	}
	classes := slices.Sorted(maps.Keys(waited))
	slices.SortStableFunc(classes, func(a, b string) int { return cmp.Compare(waited[b], waited[a]) })
	waiting := axis{label: "time waiting in each second (log scale)", format: sample.Seconds, floor: 1e-6, include: []float64{0, 1}}
	// Not logarithmic, where a lock that is half busy would look full.
	held := axis{label: "time held in each second", format: sample.Seconds, include: []float64{1}}
	wait := lockFigure(uses, classes, waiting, func(l lockRate) float64 { return l.wait })
	wait.Title, wait.Caption = "Wait by lock class", "How long goroutines waited for each class of lock. A strategy has no line for one that it does not take."
	hold := lockFigure(uses, classes, held, func(l lockRate) float64 { return l.hold })
	hold.Title, hold.Caption = "Hold by lock class", "How long each class was held, readers' time included. A single mutex that nears 1 s can do no more."
	busiest.dropEmptyColumns()
	s.Figures, s.Details = []figure{wait, hold}, []grid{busiest}
	return s
}

func lockRates(samples []sample.Sample) []lockRate {
	var seconds float64
	for _, measured := range samples {
		seconds += measured.Duration
	}
	var rates []lockRate
	for _, measured := range samples {
		for _, stat := range measured.Locks {
			if stat.Acquisitions <= 0 || seconds <= 0 {
				continue
			}
			i := slices.IndexFunc(rates, func(r lockRate) bool { return r.class == stat.Class && r.op == stat.Op })
			if i < 0 {
				i, rates = len(rates), append(rates, lockRate{class: stat.Class, op: stat.Op})
			}
			rates[i].acquisitions += float64(stat.Acquisitions) / seconds
			rates[i].contended += float64(stat.Contended) / seconds
			rates[i].wait += stat.Wait / seconds
			rates[i].hold += stat.Hold / seconds
			rates[i].shared += stat.SharedHold / seconds
		}
	}
	slices.SortStableFunc(rates, func(a, b lockRate) int { return cmp.Compare(b.wait, a.wait) })
	return rates
}

func lockFigure(uses []lockUse, classes []string, x axis, measure func(lockRate) float64) figure {
	c := chart{rows: classes, x: x}
	var f figure
	for i, use := range uses {
		f.legend.add(use.style.Name, mark{line: use.style.line()})
		totals := map[string]float64{}
		for _, l := range use.locks {
			totals[l.class] += measure(l)
		}
		for row, class := range classes {
			if total, taken := totals[class]; taken {
				c.marks = append(c.marks, stem(total, stagger(row, i, len(uses), 0.75), use.style, dot(use.style.color))...)
			}
		}
	}
	f.chart = byRow(c, stemsHeight(len(uses)))
	return f
}
