package results

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/words"
)

// busyLock is the share of the time for which one lock must be held to be called a limit.
const busyLock = 0.8

// Scaling is how one strategy does over a sweep of forecast cores, with the other axes at their last values.
type Scaling struct {
	Strategy string
	// Cores is the first number beyond which no gain is shown.
	Cores int
	// Beyond is Close if more cores are shown to gain little, and Better if Cores is the most that was forecast.
	Beyond Answer
	// Overloaded says that no number of cores kept up, so that a gain in lag would mean nothing.
	Overloaded bool
	// Words read like "gains no more beyond 4 cores".
	Words string
	// Limit reads like "the scheduler lock, held 98% of the time". It is empty without blame, and unless the gains have ended.
	Limit string
}

// Scalings has one entry for each strategy with results on two or more numbers of forecast cores.
func Scalings(tables []Table) (all []Scaling) {
	tables = coresAxis.Along(tables, tables[len(tables)-1].Point)
	for i := range tables[0].Rows {
		known := slices.DeleteFunc(slices.Clone(tables), func(t Table) bool { return !t.Rows[i].Has(t.Headline) })
		if len(known) >= 2 {
			all = append(all, scaling(known, i))
		}
	}
	return all
}

func scaling(tables []Table, row int) Scaling {
	last := tables[len(tables)-1]
	found := Scaling{Strategy: last.Rows[row].Strategy, Cores: last.Point.ForecastCores, Beyond: Better}
	for i, fewer := range tables[:len(tables)-1] {
		answers := map[Answer]bool{}
		for _, more := range tables[i+1:] {
			answers[gain(more.Rows[row], fewer.Rows[row], last.Headline)] = true
		}
		if !answers[Better] {
			found.Cores, found.Beyond = fewer.Point.ForecastCores, Close
			if answers[CannotTell] {
				found.Beyond = CannotTell
			}
			break
		}
	}
	cores := words.Counted(found.Cores, "core")
	found.Overloaded = !slices.ContainsFunc(tables, func(t Table) bool { return !t.Rows[row].IsOverloaded() })
	switch {
	case found.Overloaded:
		found.Words = "falls behind even with " + words.Counted(last.Point.ForecastCores, "core")
	case found.Beyond == Better:
		found.Words = "still gains at " + cores
	case found.Beyond == CannotTell:
		found.Words = "may gain beyond " + cores + " (cannot tell)"
	case found.Cores == tables[0].Point.ForecastCores:
		found.Words = fmt.Sprintf("gains nothing from %d to %d cores", found.Cores, last.Point.ForecastCores)
	default:
		found.Words = "gains no more beyond " + cores
	}
	if found.Beyond == Close {
		found.Limit = last.Rows[row].limit(last.Headline)
	}
	return found
}

// gain is Better if more cores end an overload or are shown to help, and Close if they are shown to help little or not at all.
func gain(more, fewer Row, unit sample.Unit) Answer {
	endsOverload := fewer.IsOverloaded() && !more.IsOverloaded()
	switch {
	case endsOverload && RankTest(more.overloads(), fewer.overloads()) <= Alpha:
		return Better
	case !endsOverload && gainsLittle(more, fewer, unit):
		return Close
	case clearlyBetter(more, fewer, unit), gainByRound(more, fewer, unit).Lo > 1+leastGain:
		return Better
	}
	return CannotTell
}

// limit names a lock only if it is busy: one that is often free makes some wait, but does not bound the rate.
func (r Row) limit(unit sample.Unit) string {
	queue := r.queueFor(unit)
	causes := r.Causes(queue)
	wait, share := MostBlamedLock(causes)
	use := r.LockUse(wait.Class)
	switch {
	case len(causes) == 0:
		return ""
	case share == 0:
		return fmt.Sprintf("not a lock (%s of the %s is spent %s)", words.Percent(causes[0].Share), WaitIn(queue), causes[0].Words)
	case sample.IsOneLock(wait.Class) && use.Hold-use.Shared >= busyLock:
		return lockName(wait.Class) + ", " + use.held()
	}
	return fmt.Sprintf("not shown to be a lock (most blamed: %s, %s)", lockName(wait.Class), use.held())
}

// noteSweep opens the answer with the size at which each strategy falls behind, or else with the cores that help it.
func (s *Study) noteSweep(d *draft, tables []Table) {
	byCores, bySize := map[string]string{}, map[string]string{}
	for _, scaling := range Scalings(tables) {
		byCores[scaling.Strategy] = scaling.Words
		if scaling.Limit != "" {
			d.detail("Beyond %s, the limit of %s is %s.", words.Counted(scaling.Cores, "core"), scaling.Strategy, scaling.Limit)
		}
	}
	if len(s.Axes.Nodes) > 0 && !s.Parameters.ClosedLoop {
		for i, strategy := range s.Strategies {
			bySize[strategy] = sizesKeptUp(nodesAxis.Along(tables, d.at), i)
		}
	}
	sizes := s.sayOfEach(bySize, nodesAxis.Others(d.at))
	cores := s.sayOfEach(byCores, coresAxis.Others(d.at))
	d.sweep = cmp.Or(sizes, cores)
	if sizes != "" && cores != "" {
		d.Details = append(d.Details, s.sentence(cores))
	}
	keptUp := -1
	if tables[len(tables)-1].AllOverloaded() {
		for i, table := range tables {
			if len(table.Ranked()) > 0 && !table.AllOverloaded() {
				keptUp = i
			}
		}
	}
	for i, table := range tables[:len(tables)-1] {
		outcome := fmt.Sprintf("At %s, %s.", table.Point.InWords(), table.draft().lead)
		if i == keptUp { // the last point ranks nothing, so this one belongs in the answer
			outcome, d.qualifier = d.qualifier, outcome
		}
		d.Details = append(d.Details, outcome)
	}
}

func sizesKeptUp(tables []Table, row int) string {
	var from, largest int
	var recovered []string
	for _, table := range tables {
		switch r := table.Rows[row]; {
		case len(r.Samples) == 0:
			continue
		case !r.IsOverloaded() && from > 0:
			recovered = append(recovered, words.Counted(from, "node"))
			from = 0
		case r.IsOverloaded() && from == 0:
			from = table.Point.Nodes
		}
		largest = table.Point.Nodes
	}
	despite := words.When(len(recovered) > 0, ", despite an overload at "+words.List(recovered))
	switch {
	case largest == 0:
		return ""
	case from > 0:
		return "falls behind from " + words.Counted(from, "node") + despite
	}
	return "still keeps up at " + words.Counted(largest, "node") + despite
}

var plurals = strings.NewReplacer("falls ", "fall ", "keeps ", "keep ", "gains ", "gain ")

// sayOfEach says each predicate once, of all the strategies that it is true of, after the values at which the other axes are held.
func (s *Study) sayOfEach(predicates map[string]string, held Point) string {
	var clauses []string
	for _, alike := range groupBy(s.Strategies, func(strategy string) string { return predicates[strategy] }) {
		predicate := predicates[alike[0]]
		if len(alike) > 1 {
			predicate = plurals.Replace(predicate)
		}
		if predicate != "" {
			clauses = append(clauses, words.List(alike)+" "+predicate)
		}
	}
	return words.When(len(clauses) > 0 && held != Point{}, "at "+held.InWords()+", ") + strings.Join(clauses, "; ")
}

// groupBy gathers the items that have the same key, in the order of the first of each.
func groupBy[T any, K comparable](items []T, key func(T) K) (groups [][]T) {
	for _, item := range items {
		if i := slices.IndexFunc(groups, func(group []T) bool { return key(group[0]) == key(item) }); i >= 0 {
			groups[i] = append(groups[i], item)
		} else {
			groups = append(groups, []T{item})
		}
	}
	return groups
}

// noteWorkers warns of a forecast that could not have used its cores, where every strategy is much the same queue.
func (s *Study) noteWorkers(finding *Finding) {
	cores := slices.Max(append([]int{s.Parameters.ForecastCores}, s.Axes.ForecastCores...))
	workers := slices.Max(append([]int{s.Parameters.Workers}, s.Axes.Workers...))
	const otherGoroutines = 8 // the dispatcher, the monitor and the clients can use about so many cores
	if workers > 0 && cores > max(4*workers, otherGoroutines) {
		finding.warn("The scheduler had only %s for its %s; to use more of the cores, raise --workers.", words.Counted(workers, "worker"), words.Counted(cores, "core"))
	}
}
