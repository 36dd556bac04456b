package scenario

import (
	"fmt"
	"slices"

	"github.com/rmbench/rmbench/core/resource"
)

// Demand is like containers that one part of the load asks for.
type Demand struct {
	// Size is the largest, where it is drawn.
	Size resource.Amount
	// OfMasters marks the masters of a workload.
	OfMasters bool
	// count is the most at once, in floating point so that no input overflows it.
	count float64
	// field names generated load, and is empty for a script or a trace.
	field string
}

// EachDemand visits all that the load asks for.
func (sc *Scenario) EachDemand(visit func(Demand)) {
	add := func(d Demand) {
		if !d.Size.IsZero() {
			visit(d)
		}
	}
	for _, w := range sc.Workloads {
		apps, tasks := w.mostAtOnce()
		add(Demand{Size: w.Size, count: tasks, field: "workload " + w.Name})
		add(Demand{Size: w.Master, OfMasters: true, count: apps, field: "the master of workload " + w.Name})
	}
	if r := sc.Reservations; r != nil {
		add(Demand{Size: r.Size, count: r.containers(sc.Capacity()), field: "reservations"})
	}
	if b := sc.Burst; b != nil {
		add(Demand{Size: b.Size, count: float64(b.AsksPerNode) * float64(len(sc.Nodes)), field: "burst"})
	}
	for _, e := range sc.Events {
		add(Demand{Size: e.Task.Size, count: float64(e.Task.Count)})
		if e.Kind == Submit {
			add(Demand{Size: e.Amount, count: 1})
		}
	}
	for _, job := range sc.Jobs {
		add(Demand{Size: job.Master, count: 1})
		for _, phase := range job.Phases {
			for _, task := range phase {
				add(Demand{Size: task.Size, count: float64(task.Count)})
			}
		}
	}
}

// containers is how many the reservations book in a cluster of this total capacity.
func (r *Reservations) containers(total resource.Amount) float64 {
	return r.surge() * max(float64(r.Active), r.Share/r.Size.Share(total))
}

// mostApps bounds the generated applications at once.
func (sc *Scenario) mostApps() (apps float64) {
	for _, w := range sc.Workloads {
		alive, _ := w.mostAtOnce()
		apps += alive
	}
	if r := sc.Reservations; r != nil {
		apps += float64(r.MostAtOnce(r.Duration))
	}
	if sc.Burst != nil {
		apps += float64(sc.Burst.Apps)
	}
	return apps
}

func (sc *Scenario) checkDemand() (misfit error) {
	var generated, listed, memory, vcores float64
	fits, smallest := sc.NodeFit(), resource.Unlimited.Memory
	sc.EachDemand(func(d Demand) {
		memory += d.count * float64(d.Size.Memory)
		vcores += d.count * float64(d.Size.VCores)
		if d.field == "" {
			listed += d.count
			smallest = min(smallest, d.Size.Memory)
			return
		}
		generated += d.count
		if misfit == nil && !fits(d.Size) {
			misfit = fmt.Errorf("%s: a container of %v fits no node", d.field, d.Size)
		}
	})
	// Scripts and traces spread their containers over time, so the cluster bounds those that run at once.
	containers := generated + min(listed, float64(sc.Capacity().Memory/smallest))
	var hint string
	if slices.ContainsFunc(sc.Workloads, func(w Workload) bool { return w.Arrivals != nil }) {
		hint = "; a workload with arrivals counts as its arrivals.backlog"
	}
	switch apps := sc.mostApps(); {
	case apps > MaxCount:
		return fmt.Errorf("the load has %.0f applications at once, above the limit of %d%s", apps, MaxCount, hint)
	case containers > MaxCount:
		return fmt.Errorf("the load has %.0f containers at once, above the limit of %d%s", containers, MaxCount, hint)
	case memory > resource.MaxMemory || vcores > resource.MaxVCores:
		return fmt.Errorf("the load asks for more than the limit of %v in all%s", resource.Unlimited, hint)
	}
	return misfit
}
