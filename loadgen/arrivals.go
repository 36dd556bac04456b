package loadgen

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/rmbench/rmbench/core/dispatch"
	"github.com/rmbench/rmbench/loadgen/scenario"
	"github.com/rmbench/rmbench/locking/kit"
)

// backlog bounds the memory that a workload's arrivals take when the cluster cannot keep up. All the callers share it.
type backlog struct {
	workload *scenario.Workload // fixed

	tasks      atomic.Int64 // that have not ended
	turnedAway atomic.Int64 // applications, since the window opened
}

func newBacklogs(sc *scenario.Scenario) (backlogs []*backlog) {
	for i := range sc.Workloads {
		if sc.Workloads[i].Arrivals != nil {
			backlogs = append(backlogs, &backlog{workload: &sc.Workloads[i]})
		}
	}
	return backlogs
}

func (b *backlog) admit(tasks int64) bool {
	for {
		before := b.tasks.Load()
		if before >= int64(b.workload.Arrivals.Backlog) {
			b.turnedAway.Add(1)
			return false
		}
		if b.tasks.CompareAndSwap(before, before+tasks) {
			return true
		}
	}
}

// arrivalStream is one caller's view of a workload's arrivals. Every caller draws
// them all and keeps its own turns, so the load does not depend on how many there are.
type arrivalStream struct {
	*backlog
	times arrivalTimes
	seeds *rand.Rand

	// Of the next arrival.
	due    time.Duration
	number int
	seed   uint64
}

func (s *arrivalStream) skip(arrivals int) {
	for range arrivals {
		s.due, s.seed = s.times.next(), s.seeds.Uint64()
		s.number++
	}
}

// arrivalClient submits its share of the applications that arrive, and polls each until its tasks have run.
type arrivalClient struct {
	*appClient
	streams  []*arrivalStream
	earliest *arrivalStream
	polls    fifo[*arrival]

	due     time.Duration
	current *arrival
}

type arrival struct {
	application
	backlog    *backlog
	unfinished int64 // tasks; zero once it has ended
	deadline   time.Duration
}

func newArrivalClient(c *appClient, caller int) *arrivalClient {
	p := &arrivalClient{appClient: c, streams: make([]*arrivalStream, len(c.backlogs))}
	for i, b := range c.backlogs {
		stream := arrivalStreams + 2*uint64(i)
		times := newArrivalTimes(b.workload.Arrivals, c.sc.Warmup, c.random(stream))
		p.streams[i] = &arrivalStream{backlog: b, times: times, seeds: c.random(stream + 1), number: -1}
		p.streams[i].skip(1 + (caller+i)%c.sc.Callers)
	}
	p.findEarliest()
	return p
}

func (p *arrivalClient) findEarliest() {
	p.earliest = slices.MinFunc(p.streams, func(a, b *arrivalStream) int { return cmp.Compare(a.due, b.due) })
}

func (p *arrivalClient) Next() time.Duration {
	for p.polls.due() != dispatch.Never && p.polls.first().unfinished == 0 {
		p.polls.pop()
	}
	p.due = min(p.polls.due(), p.earliest.due)
	switch p.due {
	case dispatch.Never:
		return p.due
	case p.earliest.due:
		p.current = p.arrive(p.earliest)
	default:
		p.current = p.polls.pop()
	}
	p.polls.push(p.due+min(p.sc.Poll, dispatch.Never-p.due), p.current)
	return p.due
}

func (p *arrivalClient) arrive(s *arrivalStream) *arrival {
	app := &arrival{application: nthApplication(s.workload, s.number), backlog: s.backlog, deadline: s.due + s.workload.Lifetime}
	app.draw(p.sc.Seed, s.seed)
	if p.journal != nil {
		app.name = s.workload.Name + "-" + strconv.Itoa(s.number+1)
	}
	app.unfinished = app.tasks
	s.skip(p.sc.Callers)
	p.findEarliest()
	return app
}

func (p *arrivalClient) Call(a *kit.Actor, now time.Duration, _ func(dispatch.NodeEvent)) (err error) {
	app, isNew := p.current, p.current.id == noApp
	if isNew && !p.begin(a, now, app) {
		app.unfinished = 0
		return nil
	}
	ended := app.unfinished
	if p.due < app.deadline {
		if ended, err = p.poll(a, now, &app.application, isNew); err != nil || ended == 0 {
			return err
		}
	}
	app.backlog.tasks.Add(-ended)
	app.unfinished -= ended
	if app.unfinished > 0 {
		return nil
	}
	return p.scheduler.Finish(a, app.id)
}

func (p *arrivalClient) begin(a *kit.Actor, now time.Duration, app *arrival) (accepted bool) {
	if !app.backlog.admit(app.tasks) {
		p.journal.refuse(app.name, app.queue, "the backlog of its workload is full")
		return false
	}
	p.start(a, now, now, &app.application)
	if app.id == noApp {
		app.backlog.tasks.Add(-app.tasks)
	}
	return app.id != noApp
}
