package report

import (
	"fmt"
	"slices"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/decide"
	"github.com/rmbench/rmbench/internal/study/words"
)

// warnings are those of a draft, between what became of the load and what the machine did to the runs.
func (r result) warnings(own []string) []string {
	noise := r.Noise
	return words.NonEmpty(slices.Concat(r.remarks(), own, []string{
		r.ownLocksWarning(),
		r.workersWarning(),
		words.When(noise.Others.Disturbed > 0, words.Capital(othersTook(noise.Others))+", which adds lag."),
		words.When(noise.Robbed > 0, fmt.Sprintf("The host took over %s of a core from this machine in %d of %d runs, which adds lag.",
			words.Percent(decide.MuchStolen), noise.Robbed, noise.Others.Of)),
		words.When(noise.TooFewCores, fmt.Sprintf("GOMAXPROCS was above this machine's %d cores, where goroutines take turns and do not scale.", r.Machine.Cores)),
		words.When(!r.Complete, "The study stopped early; these are the runs that finished."),
	})...)
}

func othersTook(load decide.OtherLoad) string {
	return fmt.Sprintf("other processes took %.1f of the machine's cores in %d of %d runs", load.Cores, load.Disturbed, load.Of)
}

// remarks say what became of the load.
func (r result) remarks() []string {
	if r.Advice != nil {
		return r.Advice.Remarks
	}
	if len(r.Searches) == 0 {
		return sample.Remarks(r.Runs()...)
	}
	var runs []*sample.Sample
	for _, search := range r.Searches {
		runs = append(runs, search.Reported()...)
	}
	return sample.Remarks(runs...)
}

// ownLocks returns the strategies that a forecast has no verdict on, and the locks that it could not run.
func (r result) ownLocks() (strategies, locks []string) {
	for _, run := range r.Runs() {
		if run.OwnLocks != nil && !slices.Contains(strategies, run.Strategy) {
			strategies = append(strategies, run.Strategy)
			locks = append(locks, run.OwnLocks...)
		}
	}
	return strategies, slices.Compact(slices.Sorted(slices.Values(locks)))
}

// ownLocksWarning is empty for a single run, whose answer is the reason.
func (r result) ownLocksWarning() string {
	strategies, locks := r.ownLocks()
	return words.When(strategies != nil && (r.Count > 0 || len(r.Searches) > 0), fmt.Sprintf(
		"There is no verdict on %s. A forecast does not run the code of %s, so it cannot tell how long that lock makes a goroutine wait. Measure it.",
		words.List(strategies), words.List(locks)))
}

// workersWarning is for a forecast that could not have used its cores, where every strategy is much the same.
func (r result) workersWarning() string {
	cores := slices.Max(append([]int{r.Parameters.ForecastCores}, r.Axes.ForecastCores...))
	workers := slices.Max(append([]int{r.Parameters.Workers}, r.Axes.Workers...))
	const otherGoroutines = 8 // the dispatcher, the monitor and the clients can use about so many cores
	return words.When(workers > 0 && cores > max(4*workers, otherGoroutines),
		fmt.Sprintf("The scheduler had only %s for its %s; to use more of the cores, raise --workers.", words.Counted(workers, "worker"), words.Counted(cores, "core")))
}

// noteCap says so where a bound on each heartbeat's grants kept the load from the scheduler. If it did in every run,
// that is the answer's cause, and otherwise a warning.
func (r result) noteCap(d *draft) {
	var bound string
	runs, capped := r.Runs(), 0
	for _, run := range runs {
		if run.Cap != "" {
			bound = run.Cap
			capped++
		}
	}
	switch capped {
	case 0:
	case len(runs):
		d.demote(fmt.Sprintf("A cap, and not a lock, limits this load: asks wait beside free room, because grants are held to %s.", bound))
	default:
		d.warn("In %d of %d runs a cap, and not a lock, limited the load: grants were held to %s.", capped, len(runs), bound)
	}
}
