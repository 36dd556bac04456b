package results

import (
	"fmt"
	"slices"

	"github.com/rmbench/rmbench/internal/study/words"
)

// Scaling is how one strategy does over a sweep of forecast cores, with the other axes at their last values.
type Scaling struct {
	Strategy string
	// Cores is where more stop helping: no larger number ends an overload, or is over a tenth better beyond the samples' spread.
	Cores int
	// StillGains says that Cores is the most that was forecast.
	StillGains bool
	// Limit reads like "the scheduler lock, held 98% of the time". It is empty without blame.
	Limit string
}

// Scalings has one entry for each strategy with results on two or more numbers of forecast cores.
func (s *Study) Scalings() []Scaling { return s.scalings(s.Tables()) }

func (s *Study) scalings(tables []Table) []Scaling {
	if len(tables) == 0 {
		return nil
	}
	tables = coresAxis.Along(tables, tables[len(tables)-1].Point)
	var all []Scaling
	for i := range s.Strategies {
		known := slices.DeleteFunc(slices.Clone(tables), func(t Table) bool { return !t.Rows[i].Has(t.Headline) })
		if len(known) >= 2 {
			all = append(all, scaling(known, i))
		}
	}
	return all
}

func scaling(tables []Table, row int) Scaling {
	enough := 0
	for slices.ContainsFunc(tables[enough+1:], func(more Table) bool { return more.helps(tables[enough].Rows[row], more.Rows[row]) }) {
		enough++
	}
	last := tables[len(tables)-1].Rows[row]
	found := Scaling{Strategy: last.Strategy, Cores: tables[enough].Point.ForecastCores, StillGains: enough == len(tables)-1}
	queue := last.queueFor(tables[0].Headline)
	causes := last.Causes(queue)
	if wait, share := MostBlamedLock(causes); share > 0 {
		found.Limit = lockName(wait.Class) + ", " + last.LockUse(wait.Class).held()
	} else if len(causes) > 0 {
		found.Limit = fmt.Sprintf("not a lock (%s of the %s is spent %s)", words.Percent(causes[0].Share), WaitIn(queue), causes[0].Words)
	}
	return found
}

func (t Table) helps(fewer, more Row) bool {
	if fewer.IsOverloaded() != more.IsOverloaded() {
		return fewer.IsOverloaded()
	}
	unit, before, after := t.Headline, t.median(fewer), t.median(more)
	if !unit.Better().Beats(after, before) || max(before, after) <= (1+closeWithin)*min(before, after) {
		return false
	}
	// With too few samples for a test, the medians are all there is.
	return min(len(fewer.Samples), len(more.Samples)) < SamplesNeeded(1) || RankTest(fewer.values(unit), more.values(unit)) <= Alpha
}

// String reads like "global gains no more beyond 4 cores; its limit is then the scheduler lock, held 98% of the time".
func (s Scaling) String() string {
	if s.StillGains {
		return fmt.Sprintf("%s still gains at %s", s.Strategy, words.Counted(s.Cores, "core"))
	}
	text := fmt.Sprintf("%s gains no more beyond %s", s.Strategy, words.Counted(s.Cores, "core"))
	if s.Limit != "" {
		text += "; its limit is then " + s.Limit
	}
	return text
}

func (s *Study) noteScaling(finding *Finding, tables []Table) {
	for _, scaling := range s.scalings(tables) {
		finding.say("%s.", scaling)
	}
}

// noteWorkers warns of a forecast that could not have used its cores, where every strategy is much the same queue.
func (s *Study) noteWorkers(finding *Finding) {
	cores := slices.Max(append([]int{s.Parameters.ForecastCores}, s.Axes.ForecastCores...))
	workers := slices.Max(append([]int{s.Parameters.Workers}, s.Axes.Workers...))
	const otherGoroutines = 8 // the dispatcher, the monitor and the clients can use about so many cores
	if workers > 0 && cores > max(4*workers, otherGoroutines) {
		finding.say("The scheduler had only %s for its %s; to use more of the cores, raise --workers.", words.Counted(workers, "worker"), words.Counted(cores, "core"))
	}
}
