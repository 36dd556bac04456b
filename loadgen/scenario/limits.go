package scenario

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/rmbench/rmbench/core/resource"
)

// The limits on input. docs/scenarios.md states them.
const (
	MaxFileSize   = 8 << 20
	MaxNodes      = 2_000_000
	MaxQueues     = 20_000
	MaxQueueDepth = 32
	MaxWorkloads  = 1000
	MaxName       = 255
	// MaxGoroutines bounds workers, callers and readers, each.
	MaxGoroutines = 256
	// MaxCount bounds what the core may have to keep at once: containers, applications, reservations.
	MaxCount = 4_000_000
	// MaxMemory, in MiB, and MaxVCores bound one node or container.
	MaxMemory = 64 << 20
	MaxVCores = 1_000_000
	// MinPeriod bounds whatever repeats, which would otherwise spin.
	MinPeriod = 100 * time.Microsecond
	// MaxTime at MinSpeed still leaves room to add two times.
	MaxTime  = 365 * 24 * time.Hour
	MinSpeed = 0.01
	MaxSpeed = 1_000_000
	// MaxRate is in events a second.
	MaxRate = 10_000_000

	minRate         = 0.001
	maxExpandedSize = 2 * MaxFileSize
	maxNesting      = 200
)

// ValidName reports whether s can name a node, queue, user, application or reservation.
func ValidName(s string) bool {
	return s != "" && len(s) <= MaxName && !strings.ContainsFunc(s, unicode.IsControl)
}

// Check refuses a scenario whose parts together pass a limit, or whose
// generated load fits no node. It is to be called again after any change.
func (sc *Scenario) Check() error {
	return cmp.Or(sc.checkCluster(), sc.checkPeriods(), sc.checkRates(), sc.checkWarmup(), sc.checkDemand(), sc.checkFit())
}

func (sc *Scenario) checkCluster() error {
	if len(sc.Nodes) > MaxNodes {
		return fmt.Errorf("cluster.nodes: %d nodes pass the limit of %d", len(sc.Nodes), MaxNodes)
	}
	var total resource.Amount
	for _, node := range sc.Nodes {
		total = total.Add(node.Capacity)
	}
	for _, e := range sc.Events {
		if e.Kind == Resize || e.Kind == Join {
			total = total.Add(e.Amount.Sub(sc.Nodes[e.Node].Capacity).Max(resource.Amount{}))
		}
	}
	if !total.Fits(resource.Unlimited) {
		return fmt.Errorf("cluster.nodes: a total of %v passes the limit of %v", total, resource.Unlimited)
	}
	return nil
}

func (sc *Scenario) checkPeriods() error {
	var err error
	check := func(field string, period time.Duration) {
		if period < MinPeriod && err == nil {
			err = fmt.Errorf("%s comes to %v, below the limit of %v", field, period, MinPeriod)
		}
	}
	check("cluster.heartbeat", sc.Heartbeat)
	check("cluster.poll", sc.Poll)
	if async := sc.Scheduler.Async; async != nil {
		check("scheduler.async.interval", async.Interval)
	}
	if p := sc.Scheduler.Preemption; p != nil {
		check("preemption.interval", p.Interval)
	}
	for _, leaf := range Filter(sc.Leaves(), Leaf.Reservable) {
		check("the plan step of "+leaf.Path, leaf.Plan.Step)
	}
	for _, w := range sc.Workloads {
		check("the shortest time of workload "+w.Name, w.shortestPeriod())
	}
	if sc.Reservations != nil {
		check("reservations.duration", sc.Reservations.Duration)
	}
	return err
}

func (sc *Scenario) checkRates() error {
	var rate float64
	if sc.Readers != nil {
		rate += sc.Readers.rate()
	}
	if sc.Churn != nil {
		rate += sc.Churn.Removals + sc.Churn.Resizes
	}
	for _, w := range sc.Workloads {
		if w.Arrivals != nil {
			rate += w.Arrivals.peakRate()
		}
	}
	if rate > MaxRate {
		return fmt.Errorf("readers, churn and arrivals come to %.0f events a second, above the limit of %d", rate, MaxRate)
	}
	return nil
}

// demand totals containers, in floating point so that no input overflows it.
type demand struct {
	containers, memory, vcores float64
	// smallest is the least memory of any of them.
	smallest int64
}

func (d *demand) add(count float64, size resource.Amount) {
	if size.IsZero() {
		return
	}
	d.containers += count
	d.memory += count * float64(size.Memory)
	d.vcores += count * float64(size.VCores)
	d.smallest = min(cmp.Or(d.smallest, size.Memory), size.Memory)
}

func (sc *Scenario) checkDemand() error {
	total := sc.Capacity()
	generated, apps := sc.generatedDemand(total)
	listed := sc.listedDemand()
	// Scripts and traces spread their containers over time, so the cluster bounds those that run at once.
	containers := generated.containers + min(listed.containers, float64(total.Memory/max(1, listed.smallest)))
	var hint string
	if slices.ContainsFunc(sc.Workloads, func(w Workload) bool { return w.Arrivals != nil }) {
		hint = "; a workload with arrivals counts as its arrivals.backlog"
	}
	switch {
	case apps > MaxCount:
		return fmt.Errorf("the load has %.0f applications at once, above the limit of %d%s", apps, MaxCount, hint)
	case containers > MaxCount:
		return fmt.Errorf("the load has %.0f containers at once, above the limit of %d%s", containers, MaxCount, hint)
	case generated.memory+listed.memory > resource.MaxMemory || generated.vcores+listed.vcores > resource.MaxVCores:
		return fmt.Errorf("the load asks for more than the limit of %v in all%s", resource.Unlimited, hint)
	}
	return nil
}

func (sc *Scenario) generatedDemand(total resource.Amount) (d demand, apps float64) {
	for _, w := range sc.Workloads {
		alive, tasks := w.mostAtOnce()
		apps += alive
		d.add(tasks, w.Size)
		d.add(alive, w.Master)
	}
	if r := sc.Reservations; r != nil {
		apps += float64(r.Active)
		d.add(max(float64(r.Active), r.Share/r.Size.Share(total)), r.Size)
	}
	if b := sc.Burst; b != nil {
		apps += float64(b.Apps)
		d.add(float64(b.AsksPerNode)*float64(len(sc.Nodes)), b.Size)
	}
	return d, apps
}

func (sc *Scenario) listedDemand() (d demand) {
	for _, e := range sc.Events {
		if e.Kind == Submit {
			d.add(1, e.Amount)
		}
		if e.Kind == Ask {
			d.add(float64(e.Task.Count), e.Task.Size)
		}
	}
	for _, job := range sc.Jobs {
		d.add(1, job.Master)
		for _, phase := range job.Phases {
			for _, task := range phase {
				d.add(float64(task.Count), task.Size)
			}
		}
	}
	return d
}

func (sc *Scenario) checkFit() error {
	fit := sc.NodeFit()
	var err error
	check := func(field string, size resource.Amount) {
		if !fit(size) && err == nil {
			err = fmt.Errorf("%s: a container of %v fits no node", field, size)
		}
	}
	for _, w := range sc.Workloads {
		check("workload "+w.Name, w.Size)
		check("the master of workload "+w.Name, w.Master)
	}
	if sc.Reservations != nil {
		check("reservations", sc.Reservations.Size)
	}
	if sc.Burst != nil {
		check("burst", sc.Burst.Size)
	}
	return err
}

// NodeFit returns a quick test of whether some node is large enough for a container.
func (sc *Scenario) NodeFit() func(resource.Amount) bool {
	var sizes []resource.Amount
	for _, node := range sc.Nodes {
		if len(sizes) == 0 || !node.Capacity.Fits(sizes[len(sizes)-1]) {
			sizes = append(sizes, node.Capacity)
		}
	}
	byMemory := func(a, b resource.Amount) int { return cmp.Compare(a.Memory, b.Memory) }
	slices.SortFunc(sizes, byMemory)
	// Each entry takes the most vcores of any node with at least its memory.
	for i := len(sizes) - 2; i >= 0; i-- {
		sizes[i].VCores = max(sizes[i].VCores, sizes[i+1].VCores)
	}
	return func(size resource.Amount) bool {
		i, _ := slices.BinarySearchFunc(sizes, size, byMemory)
		return i < len(sizes) && (sc.Scheduler.MemoryOnly || size.VCores <= sizes[i].VCores)
	}
}
