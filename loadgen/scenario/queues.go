package scenario

import (
	"math"
	"strings"
	"time"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/plan"
)

// Hadoop's rules for capacities, which scenario files share.
const (
	// percentTolerance is how far from 100 the percentages of siblings may total.
	percentTolerance = 0.05 + 1e-9
	// maxTolerance is how far a queue's maximum may lie below its guarantee, as a fraction of the cluster.
	maxTolerance = 0.0001
	MaxWeight    = 10000
)

// DefaultPlan returns Hadoop's rules for a reservable queue.
func DefaultPlan() plan.Policy {
	return plan.Policy{Step: time.Second, InstantShare: 1, AverageShare: 1, Window: 24 * time.Hour}
}

// ancestry is what a queue takes from those above it.
type ancestry struct {
	depth int
	// guarantee and max are fractions of the cluster.
	guarantee, max float64
	// settings holds the leaf settings that have been given so far.
	settings core.QueueConfig
}

// queueReader counts the queues of one file.
type queueReader struct{ count int }

func readQueues(v value) []core.QueueConfig {
	return new(queueReader).siblings(v, ancestry{guarantee: 1, max: 1})
}

func (r *queueReader) siblings(v value, above ancestry) []core.QueueConfig {
	items := v.list()
	if len(items) == 0 {
		return nil
	}
	r.count += len(items)
	if r.count > MaxQueues || above.depth == MaxQueueDepth {
		v.fail("the tree passes the limit of %d queues or of %d levels", MaxQueues, MaxQueueDepth)
		return nil
	}
	sections := make([]section, len(items))
	for i, item := range items {
		sections[i] = item.section("name", "capacity", "max", "state", "preemptable", "ordering",
			"min-user-percent", "user-limit-factor", "master-percent", "reservable", "plan", "queues")
	}
	shares := readShares(v, sections, above.guarantee == 0)
	queues := make([]core.QueueConfig, len(items))
	taken := map[string]bool{}
	for i, s := range sections {
		queues[i] = r.queue(s, shares[i], above)
		name := queues[i].Name
		if taken[name] {
			s.get("name").fail("two queues of one parent are called %q", name)
		}
		taken[name] = true
	}
	return queues
}

// readShares returns each sibling's fraction of the parent.
func readShares(list value, siblings []section, parentIsEmpty bool) []float64 {
	type capacity struct {
		amount float64
		weight bool
	}
	shares := make([]float64, len(siblings))
	var percents, weights float64
	for i, s := range siblings {
		c := scalar(s.get("capacity"), capacity{1, true}, "a percentage from 0 to 100, or a weight such as 3w", func(s string) (capacity, bool) {
			if number, isWeight := strings.CutSuffix(strings.ToLower(s), "w"); isWeight {
				n, ok := parseUpTo(number, MaxWeight)
				return capacity{n, true}, ok
			}
			n, ok := parseUpTo(strings.TrimSuffix(s, "%"), 100)
			return capacity{n, false}, ok
		})
		shares[i] = c.amount
		if c.weight {
			weights += c.amount
		} else {
			percents += c.amount
		}
		if weights > 0 && percents > 0 {
			s.get("capacity").fail("siblings must all have percentages or all have weights, and no capacity means 1w")
		}
	}
	if weights+percents == 0 && parentIsEmpty {
		return shares
	}
	if weights == 0 && math.Abs(percents-100) > percentTolerance {
		list.fail("the capacity of these queues totals %.6g; expected 100", percents)
		return shares
	}
	for i := range shares {
		shares[i] /= weights + percents
	}
	return shares
}

func (r *queueReader) queue(s section, share float64, above ancestry) core.QueueConfig {
	name, maxShare := s.need("name").name(""), s.get("max").percent(1)
	if strings.Contains(name, ".") {
		s.get("name").expected("a name without dots")
	}
	here := ancestry{above.depth + 1, above.guarantee * share, above.max * maxShare, readLeafSettings(s, above.settings)}
	if here.max+maxTolerance < here.guarantee {
		s.get("max").fail("the maximum is %.4g%% of the cluster; expected at least the guarantee, %.4g%%", 100*here.max, 100*here.guarantee)
	}
	queue := here.settings
	queue.Plan = readPlan(s)
	if children := r.siblings(s.get("queues"), here); len(children) > 0 {
		if queue.Plan != nil {
			s.get("reservable").fail("only a leaf can be reservable")
		}
		queue = core.QueueConfig{Children: children}
	}
	queue.Name, queue.Share, queue.Max = name, share, maxShare
	return queue
}

func readLeafSettings(s section, inherited core.QueueConfig) core.QueueConfig {
	settings := core.QueueConfig{
		Stopped:       s.get("state").either(inherited.Stopped, "running", "stopped"),
		Unpreemptable: !s.get("preemptable").flag(!inherited.Unpreemptable),
		Fair:          s.get("ordering").either(inherited.Fair, "fifo", "fair"),
		MinUserShare:  s.get("min-user-percent").percent(inherited.MinUserShare),
		UserFactor:    s.get("user-limit-factor").number(inherited.UserFactor, 0, MaxCount),
		MasterShare:   s.get("master-percent").percent(inherited.MasterShare),
	}
	if inherited.Stopped && !settings.Stopped {
		s.get("state").fail("a queue cannot be running under a stopped parent")
	}
	return settings
}

func readPlan(queue section) *plan.Policy {
	s := queue.get("plan").section("step", "instant-percent", "average-percent", "window")
	if !queue.get("reservable").flag(false) {
		if s.present() {
			s.fail("a plan needs reservable: true beside it")
		}
		return nil
	}
	defaults := DefaultPlan()
	return &plan.Policy{
		Step:         s.get("step").duration(defaults.Step, MinPeriod),
		InstantShare: s.get("instant-percent").percent(defaults.InstantShare),
		AverageShare: s.get("average-percent").percent(defaults.AverageShare),
		Window:       s.get("window").duration(defaults.Window, MinPeriod),
	}
}
