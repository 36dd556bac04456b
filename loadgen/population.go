package loadgen

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"time"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/dispatch"
	"github.com/rmbench/rmbench/internal/scenario"
	"github.com/rmbench/rmbench/locking"
)

// applicationGoroutines is fixed, so that the load is the same on every machine.
const applicationGoroutines = 2

// population polls its share of the generated applications in turn.
type population struct {
	caller
	seats []seat
	turns rota
	dice  *rand.Rand
	phase time.Duration // keeps its turns between those of the other populations

	due     time.Duration
	current *seat
}

// seat is a place that one generated application after another fills.
type seat struct {
	workload     *scenario.Workload
	queue, user  string
	tasks        int64
	booking      int // the number of the reservation that it runs in, or unbooked
	app          core.AppID
	starts, ends time.Duration
	period       time.Duration // from one start to the next, if it is unbooked
}

const unbooked = -1

func (w *World) addPopulations() {
	var seats []seat
	dice := w.dice(lifetimeStream)
	for i := range w.sc.Workloads {
		workload := &w.sc.Workloads[i]
		for n := range workload.Apps {
			seats = w.appendSeats(seats, workload, n, dice)
		}
	}
	if w.bookings != nil {
		seats = w.bookings.appendSeats(seats)
	}
	dice.Shuffle(len(seats), func(i, j int) { seats[i], seats[j] = seats[j], seats[i] })
	for i := range min(applicationGoroutines, len(seats)) {
		own := seats[(len(seats)*i+1)/applicationGoroutines : (len(seats)*(i+1)+1)/applicationGoroutines]
		w.clients = append(w.clients, &population{
			caller: w.newCaller(), seats: own, turns: newRota(w.sc.Poll, len(own)),
			dice: w.dice(uint64(len(w.clients))), phase: w.sc.Poll / time.Duration(len(seats)) * time.Duration(i),
		})
	}
}

// appendSeats adds the seat of a workload's nth application, or one for each wave if they overlap.
// Without waves the first lifetime is cut short at random, so that applications do not all end together.
func (w *World) appendSeats(seats []seat, workload *scenario.Workload, n int, dice *rand.Rand) []seat {
	queues := len(workload.Queues)
	s := seat{
		workload: workload, queue: workload.Queues[n%queues], user: userName(n / queues % workload.Users),
		tasks: int64(workload.Tasks), booking: unbooked, period: workload.Lifetime,
	}
	if workload.Every == 0 {
		s.ends = 1 + time.Duration(dice.Int64N(int64(workload.Lifetime)))
		s.starts = s.ends - workload.Lifetime
		return append(seats, s)
	}
	s.period = (workload.Lifetime + workload.Every - 1) / workload.Every * workload.Every
	for wave := time.Duration(0); wave < s.period; wave += workload.Every {
		s.starts, s.ends = w.sc.Warmup+wave, w.sc.Warmup+wave+workload.Lifetime
		seats = append(seats, s)
	}
	return seats
}

func userName(n int) string { return "user" + strconv.Itoa(n) }

func (p *population) Next() time.Duration {
	for {
		p.due = p.turns.due + p.phase
		if p.current = &p.seats[p.turns.take()]; p.current.starts <= p.due || p.turns.turn == 0 {
			return p.due
		}
	}
}

// Call goes by the due time, so that a slow strategy gets the same applications as a fast one.
func (p *population) Call(a *locking.Actor, now time.Duration, _ func(dispatch.NodeEvent)) error {
	s := p.current
	if s.ends <= p.due && s.app != noApp {
		if err := p.scheduler.Finish(a, s.app); err != nil {
			return err
		}
		s.app = noApp
		p.renew(s, 1)
	}
	wanted := s.tasks
	switch {
	case s.app != noApp:
		heard, err := p.collect(a, now, s.app)
		if err != nil {
			return err
		}
		wanted = heard.completed
	case s.starts > p.due || !p.begin(a, now, s):
		return nil
	}
	p.requestTasks(s.workload, wanted, now)
	return p.ask(a, s.app)
}

// renew moves a seat on by some number of applications.
func (p *population) renew(s *seat, by int) {
	if s.booking == unbooked {
		s.starts, s.ends = s.starts+time.Duration(by)*s.period, s.ends+time.Duration(by)*s.period
	} else {
		s.booking += by * p.sc.Reservations.Active
		s.starts, s.ends = p.bookings.span(s.booking)
	}
}

// catchUp moves an empty seat to the latest application that has started. That one runs
// even if its end has passed too, so that a lifetime shorter than the poll loses no wave.
func (p *population) catchUp(s *seat) {
	if s.booking == unbooked {
		p.renew(s, int((p.due-s.starts)/s.period))
		return
	}
	for s.ends <= p.due {
		p.renew(s, 1)
	}
}

func (p *population) begin(a *locking.Actor, now time.Duration, s *seat) (accepted bool) {
	p.catchUp(s)
	sub := core.Submission{Queue: s.queue, User: s.user, Master: s.workload.Master}
	if s.booking != unbooked {
		sub.Reservation = bookingID(s.booking)
	}
	s.app = p.submit(a, now, sub, func() string { return fmt.Sprintf("%s-%d", s.workload.Name, p.journal.nextSerial()) })
	if s.app == noApp {
		p.renew(s, 1)
	}
	return s.app != noApp
}

func (p *population) requestTasks(workload *scenario.Workload, count int64, now time.Duration) {
	anywhere := core.Request{
		Count: count, Size: workload.Size, Priority: workload.Priority,
		Launch: core.Launch{Asked: now, Run: workload.Run, Varies: true},
	}
	for ; count > 0 && workload.Local > 0; count-- {
		if p.dice.Float64() < workload.Local {
			local, host := anywhere, p.dice.IntN(len(p.ids))
			local.Count, local.Hosts, local.Strict = 1, p.ids[host:host+1], p.dice.Float64() < workload.Strict
			p.request(local)
			anywhere.Count--
		}
	}
	if anywhere.Count > 0 {
		p.request(anywhere)
	}
}
