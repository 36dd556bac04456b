package decide

import (
	"sync"

	"github.com/rmbench/rmbench/core/dispatch/sample"
)

// question is one that is asked of a whole study, at every point: in the headline, who wins, and
// in dispatcher lag, whose dispatcher is late. It takes every test that its answer could have rested on.
type question struct {
	unit sample.Unit
	// anyPair is false for the pairs with the baseline, which were planned. Any other pair was chosen by its
	// results, as a second try at an answer. So it is corrected for the planned tests, and for all pairs again.
	anyPair bool
}

// levels returns the corrected level of each question. One is worked out when it is first needed.
func levels(tables []Table) map[question]func() float64 {
	all := map[question]func() float64{}
	for _, unit := range []sample.Unit{tables[0].Headline, sample.P99Lag} {
		for _, q := range []question{{unit, false}, {unit, true}} {
			all[q] = sync.OnceValue(func() float64 { return q.level(tables) })
		}
	}
	return all
}

func (q question) level(tables []Table) float64 {
	var chances []float64
	for _, t := range tables {
		for i, row := range t.Rows {
			if i > 0 {
				chances = append(chances, t.chances(t.Rows[0], row, q.unit)...)
			}
			if !q.anyPair {
				continue
			}
			for _, earlier := range t.Rows[:i] {
				chances = append(chances, t.chances(earlier, row, q.unit)...)
			}
		}
	}
	return Level(chances)
}

// level is the one at which a test of a pair stands. In any unit that the whole study is not asked
// about, the question is what else differs between these two.
func (t Table) level(p pair) float64 {
	baseline := t.Rows[0].Strategy
	if level, ok := t.levels[question{p.unit, p.best.Strategy != baseline && p.other.Strategy != baseline}]; ok {
		return level()
	}
	var chances []float64
	for _, unit := range t.sideEffects() {
		chances = append(chances, t.chances(p.best, p.other, unit)...)
	}
	return Level(chances)
}

// chances are those of the tests that could set two rows apart in a unit.
func (t Table) chances(a, b Row, unit sample.Unit) []float64 {
	if !a.Has(unit) || !b.Has(unit) {
		return nil
	}
	chances := []float64{Chance(a.values(unit), b.values(unit))}
	if unit == t.Headline && a.IsOverloaded() != b.IsOverloaded() {
		chances = append(chances, Chance(a.overloads(), b.overloads()))
	}
	return chances
}
