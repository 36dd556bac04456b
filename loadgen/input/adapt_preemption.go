package input

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/loadgen/scenario"
)

func arrives(w scenario.Workload) bool { return w.Arrivals != nil }

// provokePreemption gives load that has been moved to another tree more tasks, if an estimate says that it needs them to preempt there.
func provokePreemption(sc *scenario.Scenario) {
	if sc.QueuesBarToPreemption() != "" || !slices.ContainsFunc(sc.Workloads, scenario.Workload.ComesInWaves) || slices.ContainsFunc(sc.Workloads, arrives) {
		return
	}
	leaves := sc.RunnableLeaves()
	c, written := newContest(sc, leaves), slices.Clone(sc.Workloads)
	preempts := c.addTasks()
	// If the smallest leaves cannot borrow enough, one of those with the most room to grow may.
	const mostTried = 8
	borrowers := scenario.Filter(leaves, sc.CanLoseContainers())
	total := sc.Capacity()
	growth := func(leaf scenario.Leaf) float64 { return leaf.Limit.Share(total) - leaf.Guarantee }
	slices.SortStableFunc(borrowers, func(a, b scenario.Leaf) int { return cmp.Compare(growth(b), growth(a)) })
	for i := 0; !preempts && i < min(len(borrowers), mostTried); i++ {
		others := scenario.Filter(leaves, func(leaf scenario.Leaf) bool { return leaf.Path != borrowers[i].Path })
		sc.Workloads = slices.Clone(written)
		moveWorkloads(sc, borrowers[i:i+1], others, true)
		preempts = c.addTasks()
	}
	if !preempts {
		sc.Workloads = written
	}
}

// addTasks doubles the tasks of the waves and of the steady workloads as few times as will preempt, and reports whether any will.
func (c *contest) addTasks() bool {
	const most = 6
	written := slices.Clone(c.sc.Workloads)
	preemptsWith := func(ofSteady, ofWaves int) bool {
		for i, w := range written {
			doublings := ofSteady
			if w.ComesInWaves() {
				doublings = ofWaves
			}
			w.Regroup(w.Apps, math.Ldexp(1, doublings))
			c.sc.Workloads[i] = w
		}
		return c.preempts()
	}
	if !preemptsWith(most, most) {
		return false
	}
	for both := range 2*most + 1 {
		for ofSteady := max(0, both-most); ofSteady <= min(both, most); ofSteady++ {
			if preemptsWith(ofSteady, both-ofSteady) {
				return c.sc.Check() == nil
			}
		}
	}
	return false
}

// contest estimates what steady workloads hold, and what waves may take back. Amounts are dominant shares of the cluster.
type contest struct {
	sc     *scenario.Scenario
	total  resource.Amount
	leaves []scenario.Leaf
	limits map[string]core.QueueLimits
	// paths has parents before their children.
	paths []string
}

func newContest(sc *scenario.Scenario, leaves []scenario.Leaf) *contest {
	limits := sc.Scheduler.Limits(sc.Capacity(), resource.Amount{})
	return &contest{sc: sc, total: limits["root"].Maximum, leaves: leaves, limits: limits, paths: slices.Sorted(maps.Keys(limits))}
}

// room is the share of the cluster that containers of one size have when they fill a limit.
func (c *contest) room(limit, size resource.Amount) float64 {
	if c.total.VCores == 0 {
		size.VCores = 0
	}
	if !size.Fits(limit) {
		return 0
	}
	return float64(int64(1/size.Share(limit))) * size.Share(c.total)
}

// heldIn is what a workload's applications in one of its leaves can hold. Waves are served only up to the guarantee.
func (c *contest) heldIn(w scenario.Workload, path string) float64 {
	limits, apps := c.limits[path], max(1, w.Apps/len(w.Queues))
	if !w.Master.IsZero() {
		apps = min(apps, max(1, int(min(1/w.Master.Share(limits.Masters), scenario.MaxCount))))
	}
	if limits.Masters.IsZero() && !w.Master.IsZero() {
		apps = 1
	}
	most := min(float64(apps)*float64(w.Tasks)*w.Size.Share(c.total), float64(min(apps, w.Users))*c.room(limits.User, w.Size), c.room(limits.Maximum, w.Size))
	if w.ComesInWaves() {
		return min(most, c.room(limits.Guarantee, w.Size))
	}
	return most
}

// held returns what the waves, or the steady workloads, would hold under each queue if they were alone.
func (c *contest) held(waves bool) map[string]float64 {
	held := map[string]float64{}
	for _, w := range c.sc.Workloads {
		for _, path := range w.Queues {
			if w.ComesInWaves() == waves {
				held[path] += c.heldIn(w, path)
			}
		}
	}
	for _, path := range slices.Backward(c.paths) {
		held[path] = min(held[path], c.limits[path].Maximum.Share(c.total))
		if parent := scenario.Parent(path); parent != "" {
			held[parent] += held[path]
		}
	}
	return held
}

// preempts reports whether both kinds of load together overfill a queue, below which a leaf is past its dead zone.
func (c *contest) preempts() bool {
	// The estimate leaves out masters and rounding, so a small excess does not count.
	const margin = 1.02
	steady, waves := c.held(false), c.held(true)
	for _, leaf := range c.leaves {
		if leaf.Unpreemptable || steady[leaf.Path] <= (1+c.sc.Scheduler.Preemption.DeadZone)*c.limits[leaf.Path].Guarantee.Share(c.total) {
			continue
		}
		for above := scenario.Parent(leaf.Path); above != ""; above = scenario.Parent(above) {
			if steady[above]+waves[above] > margin*c.limits[above].Maximum.Share(c.total) {
				return true
			}
		}
	}
	return false
}
