package scenario

import (
	"fmt"
	"time"
)

const maxWarmupEvents = 200_000_000

// checkWarmup refuses a warm-up that would seem to hang, and names what it has most of.
func (sc *Scenario) checkWarmup() error {
	if sc.Opens() == 0 {
		return nil
	}
	var total, most float64
	var mostOf string
	count := func(what string, events float64) {
		total += events
		if events > most {
			most, mostOf = events, what
		}
	}
	count("heartbeats", float64(len(sc.Nodes))*sc.warmupPeriods(sc.Heartbeat))
	if p := sc.Scheduler.Preemption; p != nil {
		count("preemption intervals", sc.warmupPeriods(p.Interval))
	}
	if async := sc.Scheduler.Async; async != nil {
		count("searches of nodes", float64(len(sc.Nodes))*sc.warmupPeriods(async.Interval))
	}
	plans := Filter(sc.Leaves(), Leaf.Reservable)
	step := MaxTime
	for _, leaf := range plans {
		step = min(step, leaf.Plan.Step)
	}
	// The follower visits every plan at the shortest step of any.
	count("plan steps", float64(len(plans))*sc.warmupPeriods(step))
	count("changes to nodes", 2*sc.Churn.Rate()*sc.Opens().Seconds()) // each is undone
	capacity := sc.Capacity()
	if r := sc.Reservations; r != nil {
		count("calls of reservations", float64(r.MostAtOnce(r.Duration))*(sc.warmupPeriods(sc.Poll)+sc.warmupPeriods(r.Duration)))
		count("containers of reservations", r.containers(capacity)*sc.warmupPeriods(max(r.Duration, sc.Poll)))
	}
	for i := range sc.Workloads {
		w := &sc.Workloads[i]
		calls, containers := sc.warmupOf(w, float64(capacity.Memory))
		count("calls of workload "+w.Name, calls)
		count("containers of workload "+w.Name, containers)
	}
	if total > maxWarmupEvents {
		return fmt.Errorf("warmup: %v holds %.0f events, above the limit of %d; %.0f of them are %s", sc.Opens(), total, maxWarmupEvents, most, mostOf)
	}
	return nil
}

func (sc *Scenario) warmupPeriods(period time.Duration) float64 {
	return float64(sc.Opens()) / float64(period)
}

// warmupOf estimates what a workload adds to the warm-up of a cluster with this much memory.
func (sc *Scenario) warmupOf(w *Workload, memory float64) (calls, containers float64) {
	polls := sc.warmupPeriods(sc.Poll)
	apps, tasks := w.mostAtOnce()
	meanTasks := w.Draws.Tasks.meanOr(float64(w.Tasks))
	run := max(time.Duration(w.Draws.Run.meanOr(float64(w.Run))), sc.Heartbeat)
	room := memory / w.Draws.Memory.meanOr(float64(w.Size.Memory))
	switch {
	case w.Every > 0: // the first wave comes at time zero, and until then only its turns pass
		return apps * polls, 0
	case w.Arrivals == nil:
		return apps * polls, min(tasks, room) * sc.warmupPeriods(max(min(run, w.Lifetime), sc.Poll))
	}
	arrived, served := w.Arrivals.within(sc.Opens()), room*sc.warmupPeriods(run)
	stay := min(w.Run+sc.Heartbeat+sc.Poll, w.Lifetime) // as long as its longest task can run
	if meanTasks*float64(run) < float64(stay) {
		stay = time.Duration(meanTasks*float64(run)) + sc.Poll
	}
	if arrived*meanTasks > served { // they queue
		stay = w.Lifetime
	}
	alive := min(apps, w.Arrivals.within(min(stay, sc.Opens())))
	return arrived + alive*polls, min(arrived*meanTasks, served)
}
