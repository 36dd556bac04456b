package dispatch

import (
	"time"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
)

// roles are those of the goroutines that serve a station.
var roles = map[kit.Role]struct {
	station sample.Station
	before  account    // gets the time before an event arrived
	usual   locking.Op // stands for a client's work until it has begun an operation
}{
	kit.RoleDispatcher:  {station: sample.Dispatcher, before: notRunning},
	kit.RoleScheduler:   {station: sample.Scheduler, before: upstream},
	kit.RoleCommitter:   {station: sample.Placements, before: account(locking.OpPropose)},
	kit.RolePreemption:  {station: sample.Preemption, before: upstream},
	kit.RoleApplication: {sample.Calls, notRunning, locking.OpCollect},
	kit.RoleReader:      {sample.Reports, notRunning, locking.OpQueueReport},
	kit.RoleReservation: {sample.Calls, notRunning, locking.OpReserve},
}

var curvePercentiles = []float64{10, 25, 50, 75, 90, 95, 98, 99, 99.5, 99.8, 99.9, 99.95, 99.99, 100}

// Sample returns what a successful Run measured, with a verdict of sustained or overloaded. It is called once.
func (d *Driver) Sample() sample.Sample {
	r := d.run
	for _, st := range r.stations {
		st.finish()
	}

	s := sample.Sample{
		Duration: (r.end - r.start).Seconds(), Metrics: map[sample.Unit]float64{}, Events: map[sample.Unit]int64{},
		PlanStep: r.follower.step.Seconds(), Rounds: r.rounds, Usage: r.dispatcher.usage.export(),
	}
	if done := time.Duration(r.doneAt.Load()); done != 0 {
		s.Duration = (min(done, r.end) - r.start).Seconds()
	}
	r.addLags(&s)
	r.addCounts(&s)
	if r.Blame {
		r.addLocks(&s)
	}
	r.judge(&s)
	return s
}

// total adds up the goroutines that serve one kind of station. Preemption orders have the blame of their lane.
func (r *run) total(kind sample.Station) (total lags, blame sample.Blame) {
	if kind == sample.Preemption {
		return *r.orderLag, sample.SumBlame(r.lane.blame.export())
	}
	total = newLags(r.start)
	for _, st := range r.stations {
		if roles[st.role].station == kind {
			total.add(st.histogram)
			total.timeline.merge(&st.timeline)
			blame = sample.SumBlame(blame, st.blame.export())
		}
	}
	return total, blame
}

// setP99 leaves out a latency that had no events.
func setP99(s *sample.Sample, unit sample.Unit, latencies *histogram) {
	if events := latencies.count(); events > 0 {
		s.Metrics[unit], s.Events[unit] = latencies.percentile(99), events
	}
}

func (r *run) addLags(s *sample.Sample) {
	r.countLateStep()
	setP99(s, sample.P99PlanLag, r.planLag)
	rate := map[sample.Station]float64{}
	for _, st := range sample.Stations() {
		total, blame := r.total(st)
		rate[st] = float64(total.count()) / s.Duration
		if total.count() == 0 {
			continue
		}
		setP99(s, st.P99(), total.histogram)
		lag := sample.Lag{Timeline: total.timeline.export(), Blame: blame}
		for _, p := range curvePercentiles {
			lag.Curve = append(lag.Curve, sample.Quantile{Percentile: p, Lag: total.percentile(p)})
		}
		s.Set(st, lag)
	}
	if lag := r.dispatcher.histogram; lag.count() > 0 {
		s.Metrics[sample.P50Lag] = lag.percentile(50)
		s.Metrics[sample.P999Lag] = lag.percentile(99.9)
		s.Metrics[sample.MaxLag] = lag.percentile(100)
	}
	s.Offered = sample.Offered{
		NodeEvents: max(rate[sample.Dispatcher]-rate[sample.Preemption], 0),
		Calls:      rate[sample.Calls], Reports: rate[sample.Reports], Orders: rate[sample.Preemption],
	}
}

func (r *run) addCounts(s *sample.Sample) {
	events := r.dispatcher.handled
	for _, c := range r.clients {
		events += c.handled
	}
	s.Metrics[sample.EventRate] = float64(events) / s.Duration
	s.Metrics[sample.Coalesced] = float64(r.dispatcher.coalesced)
	s.Metrics[sample.SkippedRounds] = float64(r.monitor.skippedBy(r.end))
	grants, backlog := newHistogram(), r.dispatcher.maxBacklog
	for _, w := range r.workers {
		grants.add(w.grantTime)
		backlog = max(backlog, w.maxBacklog)
	}
	setP99(s, sample.P99Grant, grants)
	if r.Blame {
		s.Metrics[sample.MaxBacklog] = float64(backlog)
	}
	r.countReservations(r.end)
	s.Metrics[sample.ActiveReservations] = r.reservationSeconds / (r.end - r.start).Seconds()
}

func (r *run) addLocks(s *sample.Sample) {
	var actors []*kit.Actor
	for _, m := range r.goroutines {
		actors = append(actors, m.actor)
	}
	var waited, held time.Duration
	for _, u := range kit.Meter(actors) {
		waited += u.Wait
		held += u.Hold
		s.Locks = append(s.Locks, sample.LockStat{
			Class: u.Class.String(), Op: u.Op.String(), Acquisitions: u.Acquisitions, Contended: u.Contended,
			Wait: u.Wait.Seconds(), Hold: u.Hold.Seconds(), SharedHold: u.SharedHold.Seconds(),
			Shared: u.Shared, Steps: u.Steps, Operations: u.Operations, NestedWait: u.NestedWait.Seconds(), WaitedFor: u.WaitedFor,
		})
	}
	s.Metrics[sample.LockWait] = waited.Seconds() / s.Duration
	s.Metrics[sample.LockHold] = held.Seconds() / s.Duration
}
