package loadgen

import (
	"fmt"
	"slices"
	"time"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/loadgen/scenario"
)

// prospect is the most that the cluster will offer from some time on: each node at the largest that it is yet to be.
// A gang that would not be whole with all of that to itself never will be. It belongs to one client's goroutine.
type prospect struct {
	sc *scenario.Scenario
	// until is the next scripted change of a node.
	until  time.Duration
	nodes  []resource.Amount
	ofSize map[resource.Amount]int64
	total  resource.Amount
	limits map[string]core.QueueLimits
}

func newProspect(sc *scenario.Scenario, now time.Duration) *prospect {
	p := &prospect{sc: sc, until: sc.Warmup + scenario.MaxTime, nodes: make([]resource.Amount, len(sc.Nodes)), ofSize: map[resource.Amount]int64{}}
	for i, n := range sc.Nodes {
		if !n.Absent {
			p.nodes[i] = n.Capacity
		}
	}
	for _, e := range sc.Events {
		var size resource.Amount
		switch e.Kind {
		case scenario.Resize, scenario.Join:
			size = e.Amount
		case scenario.Remove:
		default:
			continue
		}
		if at := sc.Warmup + e.At; at > now {
			size, p.until = size.Max(p.nodes[e.Node]), min(p.until, at)
		}
		p.nodes[e.Node] = size
	}
	for _, size := range p.nodes {
		p.ofSize[size]++
		p.total = p.total.Add(size)
	}
	p.limits = sc.Scheduler.Limits(p.total, resource.Amount{})
	return p
}

// limitOnGang names the limit that keeps an application's gang from ever being whole, or is empty.
// Its strict asks count from when they are drawn, for its first attempt.
func (c *appClient) limitOnGang(now time.Duration, app *application) string {
	if c.prospect == nil || now >= c.prospect.until {
		c.prospect = newProspect(c.sc, now)
	}
	size, master := c.sc.Counted(app.size), c.sc.Counted(app.workload.Master)
	limit := c.prospect.limitInQueues(app.queue, app.tasks, size, master)
	if limit == "" {
		limit = c.prospect.limitOnNodes(app, size, master)
	}
	switch {
	case limit == "":
		return ""
	case master.IsZero():
		return fmt.Sprintf("its gang of %d can never be whole: %s", app.tasks, limit)
	}
	return fmt.Sprintf("its gang of %d and its master can never be whole: %s", app.tasks, limit)
}

func (p *prospect) limitInQueues(leaf string, tasks int64, size, master resource.Amount) string {
	whole := size.Times(tasks).Add(master)
	// From root down, so that a maximum is blamed on the queue that sets it.
	for _, path := range fromRoot(leaf) {
		switch most := p.limits[path].Maximum; {
		case whole.Fits(most):
		case path == "root":
			return fmt.Sprintf("it needs %s, and the cluster has %s", scenario.SizeText(whole), scenario.SizeText(most))
		default:
			return fmt.Sprintf("it needs %s, and the maximum of %s is %s", scenario.SizeText(whole), path, scenario.SizeText(most))
		}
	}
	limits := p.limits[leaf]
	if !size.Fits(limits.Guarantee) { // the user limit then follows the container's size
		limits = p.sc.Scheduler.Limits(p.total, size)[leaf]
	}
	// A user is refused only when already above the limit, so the last container may pass it.
	if !whole.Sub(size).Fits(limits.User) {
		return fmt.Sprintf("it needs %s, and the user limit in %s is %s (user-limit-factor)", scenario.SizeText(whole), leaf, scenario.SizeText(limits.User))
	}
	return ""
}

func (p *prospect) limitOnNodes(app *application, size, master resource.Amount) string {
	strictOn := map[core.NodeID]int64{}
	for _, r := range app.gang.requests {
		if !r.Strict {
			continue
		}
		host := r.Hosts[0]
		strictOn[host] += r.Count
		if room := size.TimesIn(p.nodes[host]); strictOn[host] > room {
			return fmt.Sprintf("its strict asks need room for %d on the host %s, which has room for %d", strictOn[host], p.sc.Nodes[host].Name, room)
		}
	}
	var places int64
	for capacity, count := range p.ofSize {
		places += count * size.TimesIn(capacity)
	}
	if !master.IsZero() {
		displaced, fits := p.displacedBy(master, size, strictOn)
		if app.master != nil {
			host := app.master.Node()
			beside := size.TimesIn(p.nodes[host].Sub(master))
			if beside < strictOn[host] {
				return fmt.Sprintf("its master has taken room that its strict asks need on the host %s", p.sc.Nodes[host].Name)
			}
			displaced = size.TimesIn(p.nodes[host]) - beside
		}
		if !fits {
			return fmt.Sprintf("no node has room for a master of %s beside its strict asks", scenario.SizeText(master))
		}
		places -= displaced
	}
	if places < app.tasks {
		return fmt.Sprintf("the nodes have room for %d containers of %s", places, scenario.SizeText(size))
	}
	return ""
}

// displacedBy returns the fewest tasks whose places a master takes, on a node where it leaves room for the strict ones.
func (p *prospect) displacedBy(master, size resource.Amount, strictOn map[core.NodeID]int64) (fewest int64, fits bool) {
	var choices []int64
	consider := func(capacity resource.Amount, strict int64) {
		if beside := size.TimesIn(capacity.Sub(master)); master.Fits(capacity) && beside >= strict {
			choices = append(choices, size.TimesIn(capacity)-beside)
		}
	}
	hosts := map[resource.Amount]int64{}
	for host, strict := range strictOn {
		hosts[p.nodes[host]]++
		consider(p.nodes[host], strict)
	}
	for capacity, count := range p.ofSize {
		if count > hosts[capacity] {
			consider(capacity, 0)
		}
	}
	if len(choices) == 0 {
		return 0, false
	}
	return slices.Min(choices), true
}

// fromRoot lists the queues from root down to a leaf.
func fromRoot(leaf string) (paths []string) {
	for path := leaf; path != ""; path = scenario.Parent(path) {
		paths = append(paths, path)
	}
	slices.Reverse(paths)
	return paths
}
