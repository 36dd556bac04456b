package decide

import (
	"slices"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/folder"
)

// busyLock is the share of the time for which one lock must be held to be called a limit.
const busyLock = 0.8

// Scaling is how one strategy does over a sweep of forecast cores, with the other axes at their last values.
type Scaling struct {
	Strategy string
	// Fewest and Most are the ends of the sweep, as far as the strategy has results.
	Fewest, Most int
	// Cores is the first number beyond which no gain is shown.
	Cores int
	// Beyond is Close if more cores are shown to gain little, and Better if Cores is the most that was forecast.
	Beyond Answer
	// Overloaded says that no number of cores kept up, so that a gain in lag would mean nothing.
	Overloaded bool
	// Limit is nil without blame, and unless the gains have ended.
	Limit *Limit
}

// Limit is what holds a strategy back once more cores do not help.
type Limit struct {
	// In is where its work waits, and Cause the largest reason.
	In    sample.Station
	Cause Cause
	// Lock is the most blamed class. It is zero if none explains a tenth of the wait.
	Lock LockUse
	// Busy says that Lock is the limit. One that is often free makes some wait, but does not bound the rate.
	Busy bool
}

// onCores is a strategy's row on one number of cores.
type onCores struct {
	Row
	cores int
}

// scalings has one entry for each strategy with results on two or more numbers of forecast cores.
// Whether more cores help is one question, of every strategy and every two numbers.
func scalings(tables []Table) (all []Scaling) {
	last := tables[len(tables)-1]
	tables = Along(folder.CoresAxis, tables, last.Point)
	var series [][]onCores
	var chances []float64
	for i := range last.Rows {
		var rows []onCores
		for _, table := range tables {
			if row := table.Rows[i]; row.Has(last.Headline) {
				for _, fewer := range rows {
					chances = append(chances, gainChance(row, fewer.Row, last.Headline))
				}
				rows = append(rows, onCores{row, table.Point.ForecastCores})
			}
		}
		if len(rows) >= 2 {
			series = append(series, rows)
		}
	}
	for _, rows := range series {
		all = append(all, scaling(rows, last.Headline, Level(chances)))
	}
	return all
}

func scaling(rows []onCores, unit sample.Unit, level float64) Scaling {
	last := rows[len(rows)-1]
	found := Scaling{Strategy: last.Strategy, Fewest: rows[0].cores, Most: last.cores, Cores: last.cores, Beyond: Better}
	found.Overloaded = !slices.ContainsFunc(rows, func(row onCores) bool { return !row.IsOverloaded() })
	for i, fewer := range rows[:len(rows)-1] {
		answers := map[Answer]bool{}
		for _, more := range rows[i+1:] {
			answers[gain(more.Row, fewer.Row, unit, level)] = true
		}
		if !answers[Better] {
			found.Cores, found.Beyond = fewer.cores, Close
			if answers[CannotTell] {
				found.Beyond = CannotTell
			}
			break
		}
	}
	if found.Beyond == Close {
		found.Limit = last.limit(unit)
	}
	return found
}

// gain is Better if more cores end an overload or are shown to help, and Close if they are shown to help little or not at all.
func gain(more, fewer Row, unit sample.Unit, level float64) Answer {
	switch {
	case !endsOverload(more, fewer) && gainsLittle(more, fewer, unit):
		return Close
	case gainChance(more, fewer, unit) <= level:
		return Better
	}
	return CannotTell
}

func endsOverload(more, fewer Row) bool { return fewer.IsOverloaded() && !more.IsOverloaded() }

// gainChance is the least chance among the ways of showing a gain that matters. It is 1 if none shows one.
func gainChance(more, fewer Row, unit sample.Unit) float64 {
	chance := 1.0
	if endsOverload(more, fewer) {
		chance = Chance(more.overloads(), fewer.overloads())
	}
	if clearlyBetter(more, fewer, unit) {
		chance = min(chance, Chance(more.values(unit), fewer.values(unit)))
	}
	if gains := gainsByRound(more, fewer, unit); interval(gains).Lo > 1+leastGain {
		chance = min(chance, WelchTest(gains, slices.Repeat([]float64{1}, len(gains)))) // against ones, it is the paired t-test
	}
	return chance
}

func (r Row) limit(unit sample.Unit) *Limit {
	station := r.StationFor(unit)
	causes := r.Causes(station)
	if len(causes) == 0 {
		return nil
	}
	limit := &Limit{In: station, Cause: causes[0]}
	if wait, share := MostBlamedLock(causes); share > 0 {
		limit.Lock = r.LockUse(wait.Class)
		limit.Lock.Class = wait.Class // also without the meter's times
		limit.Busy = sample.IsOneLock(wait.Class) && limit.Lock.Hold-limit.Lock.Shared >= busyLock
	}
	return limit
}

// Reach is how far one strategy keeps up over a sweep of nodes, with the other axes at their last values.
type Reach struct {
	Strategy string
	// Largest is the last size with a result. From the size BehindFrom on, it is overloaded; zero is never.
	Largest, BehindFrom int
	// Recovered are the sizes at which an overload began that a larger size did not have.
	Recovered []int
}

func reaches(tables []Table) (all []Reach) {
	last := tables[len(tables)-1]
	for i, row := range last.Rows {
		reach := Reach{Strategy: row.Strategy}
		for _, table := range Along(folder.NodesAxis, tables, last.Point) {
			switch row := table.Rows[i]; {
			case len(row.Samples) == 0:
				continue
			case !row.IsOverloaded() && reach.BehindFrom > 0:
				reach.Recovered = append(reach.Recovered, reach.BehindFrom)
				reach.BehindFrom = 0
			case row.IsOverloaded() && reach.BehindFrom == 0:
				reach.BehindFrom = table.Point.Nodes
			}
			reach.Largest = table.Point.Nodes
		}
		if reach.Largest > 0 {
			all = append(all, reach)
		}
	}
	return all
}
