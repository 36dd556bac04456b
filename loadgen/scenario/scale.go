package scenario

import (
	"math"
	"time"

	"github.com/rmbench/rmbench/core/plan"
)

// growth is how many times more nodes, and more capacity, a cluster has than its file says.
type growth struct{ nodes, capacity float64 }

var unchanged = growth{1, 1}

func scaleCount(n int, factor float64) int {
	// The upper bound only keeps the conversion defined; Check refuses far less.
	return int(min(max(1, math.Round(float64(n)*factor)), math.MaxInt32))
}

// grow keeps generated load in proportion to the cluster.
func (sc *Scenario) grow(g growth) {
	if g == unchanged {
		return
	}
	for i := range sc.Workloads {
		w := &sc.Workloads[i]
		if a := w.Arrivals; a != nil {
			a.Rate, a.Backlog = a.Rate*g.capacity, scaleCount(a.Backlog, max(1, g.capacity))
		}
		// A queue that had an application keeps one.
		w.Regroup(max(scaleCount(w.Apps, g.capacity), min(w.Apps, len(w.Queues))), g.capacity)
	}
	if r := sc.Reservations; r != nil {
		r.Active = scaleCount(r.Active, math.Pow(g.nodes, r.Growth))
	}
	sc.Readers.scale(math.Pow(g.nodes, sc.Readers.Growth))
	sc.Churn.scale(g.nodes)
}

// Regroup divides factor times the workload's tasks among this many applications.
// Applications that arrive keep their size.
func (w *Workload) Regroup(apps int, factor float64) {
	if w.Arrivals != nil {
		return
	}
	each := factor * float64(w.Apps) / float64(apps)
	w.Apps, w.Tasks, w.Draws.Tasks = apps, scaleCount(w.Tasks, each), w.Draws.Tasks.times(each)
}

func (r *Readers) scale(factor float64) {
	r.QueueReports *= factor
	r.QueueSummaries *= factor
	r.ClusterReports *= factor
}

func (c *Churn) scale(factor float64) {
	c.Removals *= factor
	c.Resizes *= factor
}

// speed is how many times faster the load is played.
type speed float64

// divide shortens times. None becomes zero, which has a meaning of its own.
func (s speed) divide(times ...*time.Duration) {
	for _, t := range times {
		if *t > 0 {
			*t = max(1, time.Duration(math.Round(float64(*t)/float64(s))))
		}
	}
}

func (s speed) divideDefinition(d *plan.Definition) {
	s.divide(&d.Arrival, &d.Deadline)
	for i := range d.Stages {
		s.divide(&d.Stages[i].Duration)
	}
}

func (s speed) speedUpWorkload(w *Workload) {
	s.divide(&w.Run, &w.Lifetime, &w.Every)
	w.Draws.Run = w.Draws.Run.times(1 / float64(s))
	if w.Gang != nil {
		s.divide(&w.Gang.Timeout)
	}
	if a := w.Arrivals; a != nil {
		a.Rate *= float64(s)
		s.divide(&a.Bursts.At, &a.Bursts.Every, &a.Bursts.Length, &a.Daily.At, &a.Daily.Period)
	}
}

// SpeedUp divides every time but the costs by factor, and multiplies the rates.
// The factor lies between [MinSpeed] and [MaxSpeed].
func (sc *Scenario) SpeedUp(factor float64) {
	s := speed(factor)
	s.divide(&sc.Warmup, &sc.LeadIn, &sc.Duration, &sc.Heartbeat, &sc.Poll, &sc.Churn.Downtime)
	if p := sc.Scheduler.Preemption; p != nil {
		s.divide(&p.Interval, &p.KillAfter)
	}
	if async := sc.Scheduler.Async; async != nil {
		// Hadoop's 5 ms would pass the limit at the speeds at which traces are played.
		s.divide(&async.Interval)
		async.Interval = max(async.Interval, MinPeriod)
	}
	for _, leaf := range Filter(sc.Leaves(), Leaf.Reservable) {
		s.divide(&leaf.Plan.Step, &leaf.Plan.Window)
	}
	for i := range sc.Events {
		e := &sc.Events[i]
		s.divide(&e.At, &e.Grace, &e.Task.Run, &e.Task.Delay)
		s.divideDefinition(&e.Reservation)
	}
	for i := range sc.Jobs {
		job := &sc.Jobs[i]
		s.divide(&job.Start, &job.Lifetime)
		for _, phase := range job.Phases {
			for j := range phase {
				s.divide(&phase[j].Run, &phase[j].Delay)
			}
		}
		if job.Reservation != nil {
			s.divideDefinition(job.Reservation)
		}
	}
	for i := range sc.Workloads {
		s.speedUpWorkload(&sc.Workloads[i])
	}
	if r := sc.Reservations; r != nil {
		s.divide(&r.Duration, &r.Bursts.At, &r.Bursts.Every, &r.Bursts.Length)
	}
	sc.Readers.scale(factor)
	sc.Churn.scale(factor)
}
