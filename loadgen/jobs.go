package loadgen

import (
	"cmp"
	"slices"
	"time"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/dispatch"
	"github.com/rmbench/rmbench/loadgen/scenario"
	"github.com/rmbench/rmbench/locking/kit"
)

// jobs plays a trace. Like a real master, a job acts only when it polls.
type jobs struct {
	appClient
	unstarted     []scenario.Job
	polls         fifo[*job]
	unfinished    int
	stallDetector stallDetector
	stuck         bool
	started       []*job

	due     time.Duration
	current *job
}

type job struct {
	*scenario.Job
	id             core.AppID
	working, ended bool

	phases      [][]scenario.Task // still to start
	phase       []scenario.Task
	unasked     []scenario.Task // of this phase, by delay
	phaseStart  time.Duration
	outstanding int64
}

func newJobs(w *World) *jobs {
	t := &jobs{appClient: w.newAppClient(), unstarted: w.sc.Jobs, unfinished: len(w.sc.Jobs), stallDetector: newStallDetector(w.sc)}
	t.stallDetector.expect(w.sc.Warmup + w.sc.Jobs[len(w.sc.Jobs)-1].Start)
	return t
}

func (t *jobs) Next() time.Duration {
	for t.polls.due() != dispatch.Never && t.polls.first().ended {
		t.polls.pop()
	}
	t.due = t.polls.due()
	switch {
	case len(t.unstarted) > 0 && t.sc.Warmup+t.unstarted[0].Start <= t.due:
		t.current = &job{Job: &t.unstarted[0], phases: t.unstarted[0].Phases}
		t.unstarted = t.unstarted[1:]
		t.due = t.sc.Warmup + t.current.Start
		t.started = append(t.started, t.current)
	case t.due == dispatch.Never:
		return t.due
	default:
		t.current = t.polls.pop()
	}
	t.polls.push(t.due+t.sc.Poll, t.current)
	return t.due
}

func (t *jobs) Call(a *kit.Actor, now time.Duration, _ func(dispatch.NodeEvent)) error {
	j := t.current
	if j.id == noApp {
		t.begin(a, now, j)
	}
	if j.id == noApp {
		t.end(j)
	} else if err := t.pollJob(a, now, j); err != nil {
		return err
	}
	if t.sc.Duration != 0 {
		return nil
	}
	t.stuck = t.unfinished > 0 && t.stallDetector.givesUp(now)
	if t.stuck || t.unfinished == 0 {
		return dispatch.ErrDone
	}
	return nil
}

func (t *jobs) begin(a *kit.Actor, now time.Duration, j *job) {
	t.stallDetector.expect(now)
	sub := core.Submission{Queue: j.Queue, User: j.User, Master: j.Master}
	if j.Reservation != nil {
		if booking := t.afterWarmup(*j.Reservation); t.reserve(a, now, j.Queue, booking) {
			sub.Reservation = booking.ID
			t.stallDetector.expect(booking.Deadline)
		}
	}
	j.id = t.submit(a, now, sub, j.Name)
	j.working = j.Master.IsZero()
}

func (t *jobs) pollJob(a *kit.Actor, now time.Duration, j *job) error {
	polled, err := t.collect(a, now, j.id)
	if err != nil {
		return err
	}
	j.working = j.working || polled.master != nil
	j.outstanding -= polled.completed
	if j.Lifetime == 0 {
		t.stallDetector.expect(polled.latestEnd)
	} else if j.working {
		end := t.sc.Warmup + j.Start + j.Lifetime
		if t.due >= end {
			return t.finish(a, now, j)
		}
		t.stallDetector.expect(end)
		t.restartTasks(now, j)
	}
	for j.working && j.outstanding == 0 {
		if len(j.phases) == 0 && j.Lifetime > 0 {
			break
		} else if len(j.phases) == 0 {
			return t.finish(a, now, j)
		}
		t.startPhase(now, j)
	}
	for ; len(j.unasked) > 0 && j.phaseStart+j.unasked[0].Delay <= t.due; j.unasked = j.unasked[1:] {
		task := j.unasked[0]
		task.Run = max(task.Run, 1) // zero would be for ever
		t.request(requestFor(task, now))
	}
	return t.ask(a, j.id)
}

// restartTasks asks again for each task that the last poll found completed.
func (t *jobs) restartTasks(now time.Duration, j *job) {
	for _, notice := range t.notices {
		if notice.Kind == core.Completed {
			again := *notice.Container.Request()
			again.Count, again.Launch.Asked = 1, now
			t.request(again)
			j.outstanding++
		}
	}
}

func (t *jobs) finish(a *kit.Actor, now time.Duration, j *job) error {
	t.requests = t.requests[:0]
	t.stallDetector.expect(now)
	t.end(j)
	return t.scheduler.Finish(a, j.id)
}

func (t *jobs) startPhase(now time.Duration, j *job) {
	j.unasked = slices.SortedStableFunc(slices.Values(j.phases[0]), func(a, b scenario.Task) int { return cmp.Compare(a.Delay, b.Delay) })
	j.phase = j.phases[0]
	j.phases = j.phases[1:]
	j.phaseStart = t.due
	for _, task := range j.unasked {
		j.outstanding += task.Count
		t.stallDetector.expect(now + task.Delay)
	}
}

func (t *jobs) end(j *job) {
	j.ended = true
	t.unfinished--
}
