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

// The limits on input. docs/reference/scenarios.md states them.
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
	return cmp.Or(sc.checkCluster(), sc.checkPeriods(), sc.checkRates(), sc.checkWarmup(), sc.checkDemand())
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
	if p := sc.Scheduler.Preemption; p != nil {
		check("preemption.interval", p.Interval)
	}
	for _, leaf := range Filter(sc.Leaves(), Leaf.Reservable) {
		check("the plan step of "+leaf.Path, leaf.Plan.Step)
	}
	for _, w := range sc.Workloads {
		check("the shortest time of workload "+w.Name, w.shortestPeriod())
	}
	if r := sc.Reservations; r != nil {
		check("reservations.duration", r.Duration)
		check("reservations.bursts.length", cmp.Or(r.Bursts.Length, MinPeriod))
	}
	return err
}

func (sc *Scenario) checkRates() error {
	rate := sc.Readers.Rate() + sc.Churn.Rate()
	for _, w := range sc.Workloads {
		if w.Arrivals != nil {
			rate += w.Arrivals.peakRate()
		}
	}
	if r := sc.Reservations; r != nil {
		rate += r.burstRate()
	}
	if rate > MaxRate {
		return fmt.Errorf("readers, churn, arrivals and bursts of bookings come to %.0f events a second, above the limit of %d", rate, MaxRate)
	}
	return nil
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
		return i < len(sizes) && sc.Counted(size).Fits(sizes[i])
	}
}
