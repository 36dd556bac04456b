package dispatch

import (
	"time"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
)

var queues = map[kit.Role]struct {
	queue sample.Queue
	name  string
}{
	kit.RoleDispatcher:  {sample.Dispatcher, "the dispatcher"},
	kit.RoleScheduler:   {sample.Scheduler, "a scheduler worker"},
	kit.RoleCommitter:   {sample.Placements, "the committer"},
	kit.RolePreemption:  {sample.Preemption, "the preemption goroutine"},
	kit.RoleApplication: {sample.Calls, "the applications' calls"},
	kit.RoleReader:      {sample.Reports, "the readers"},
	kit.RoleReservation: {sample.Calls, "the reservation client"},
}

var curvePercentiles = []float64{10, 25, 50, 75, 90, 95, 98, 99, 99.5, 99.8, 99.9, 99.95, 99.99, 100}

// Sample returns what a successful Run measured, with a verdict of sustained or overloaded. It is called once.
func (d *Driver) Sample() sample.Sample {
	r := d.run
	r.dispatcher.finish(r.end, func() { r.dispatcher.countAllWaiting(r.end) })
	for _, w := range r.workers {
		w.finish(r.end, func() { w.countAllWaiting(r.end) })
	}
	for _, c := range r.clients {
		c.finish(r.end)
	}

	s := sample.Sample{
		Duration: (r.end - r.start).Seconds(), Metrics: map[sample.Unit]float64{},
		Rounds: r.rounds, Usage: r.dispatcher.usage.export(),
	}
	if done := time.Duration(r.doneAt.Load()); done != 0 {
		s.Duration = (min(done, r.end) - r.start).Seconds()
	}
	r.addQueues(&s)
	r.addCounts(&s)
	if r.config.Blame {
		r.addLocks(&s)
	}
	r.judge(&s)
	return s
}

// queueTotal adds up the goroutines that serve one kind of queue.
type queueTotal struct {
	lags
	blame sample.Blame
}

func (r *run) queueTotals() map[sample.Queue]*queueTotal {
	totals := map[sample.Queue]*queueTotal{}
	for _, q := range sample.Queues() {
		totals[q] = &queueTotal{lags: newLags(r.start)}
	}
	add := func(q sample.Queue, l *lags, b *blame) {
		totals[q].merge(l)
		if b != nil {
			totals[q].blame = sample.SumBlame(totals[q].blame, b.export())
		}
	}
	add(sample.Dispatcher, &r.dispatcher.lags, r.dispatcher.blame)
	add(sample.Preemption, r.lane.orderLag, r.lane.blame)
	for _, w := range r.workers[:r.config.Workers] {
		add(sample.Scheduler, &w.lags, w.blame)
	}
	if c := r.committer; c != nil {
		add(sample.Placements, &c.lags, c.blame)
	}
	for _, c := range r.clients {
		add(queues[c.role].queue, &c.lags, c.blame)
	}
	return totals
}

func (r *run) addQueues(s *sample.Sample) {
	totals := r.queueTotals()
	s.Queues = map[sample.Queue]sample.QueueLag{}
	for q, total := range totals {
		if total.count() == 0 {
			continue
		}
		s.Metrics[q.P99()] = total.percentile(99)
		lag := sample.QueueLag{Timeline: total.timeline.export(), Blame: total.blame}
		for _, p := range curvePercentiles {
			lag.Curve = append(lag.Curve, sample.Quantile{Percentile: p, Lag: total.percentile(p)})
		}
		s.Set(q, lag)
	}
	if lag := r.dispatcher.histogram; lag.count() > 0 {
		s.Metrics[sample.P50Lag], s.Metrics[sample.P999Lag], s.Metrics[sample.MaxLag] = lag.percentile(50), lag.percentile(99.9), lag.percentile(100)
	}
	rate := func(q sample.Queue) float64 { return float64(totals[q].count()) / s.Duration }
	s.Offered = sample.Offered{
		NodeEvents: max(rate(sample.Dispatcher)-rate(sample.Preemption), 0),
		Calls:      rate(sample.Calls), Reports: rate(sample.Reports), Orders: rate(sample.Preemption),
	}
}

func (r *run) addCounts(s *sample.Sample) {
	events := r.dispatcher.handled
	for _, c := range r.clients {
		events += c.handled
	}
	s.Metrics[sample.EventRate] = float64(events) / s.Duration
	s.Metrics[sample.Coalesced] = float64(r.dispatcher.coalesced)
	s.Metrics[sample.SkippedRounds] = float64(r.monitor.skippedBy(r.end) + r.follower.skippedBy(r.end))
	grants, backlog := newHistogram(), r.dispatcher.maxBacklog
	for _, w := range r.workers {
		grants.add(w.grantTime)
		backlog = max(backlog, w.maxBacklog)
	}
	if grants.count() > 0 {
		s.Metrics[sample.P99Grant] = grants.percentile(99)
	}
	if r.config.Blame {
		s.Metrics[sample.MaxBacklog] = float64(backlog)
	}
	r.follower.countTo(r.end)
	s.Metrics[sample.ActiveReservations] = r.follower.integral / (r.end - r.start).Seconds()
}

func (r *run) addLocks(s *sample.Sample) {
	var actors []*kit.Actor
	for _, m := range r.group.goroutines {
		actors = append(actors, m.actor)
	}
	var waited time.Duration
	for _, u := range kit.Meter(actors) {
		waited += u.Wait
		s.Locks = append(s.Locks, sample.LockStat{
			Class: u.Class.String(), Op: u.Op.String(), Acquisitions: u.Acquisitions, Contended: u.Contended,
			Wait: u.Wait.Seconds(), Hold: u.Hold.Seconds(), SharedHold: u.SharedHold.Seconds(),
			Shared: u.Shared, Steps: u.Steps, Operations: u.Operations, NestedWait: u.NestedWait.Seconds(),
		})
		holders := append(locking.OpNames(), "")
		for holder, w := range u.WaitedFor {
			if w.Count > 0 || w.Time > 0 {
				s.LockWaits = append(s.LockWaits, sample.HolderWait{
					Class: u.Class.String(), Op: u.Op.String(), Holder: holders[holder], Count: w.Count, Wait: w.Time.Seconds(),
				})
			}
		}
	}
	s.Metrics[sample.LockWait] = waited.Seconds() / s.Duration
}
