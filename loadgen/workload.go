package loadgen

import (
	"math/rand/v2"
	"strconv"
	"time"

	"github.com/rmbench/rmbench/core/dispatch"
	"github.com/rmbench/rmbench/loadgen/scenario"
	"github.com/rmbench/rmbench/locking/kit"
)

// workloadClient polls its share of the generated applications in turn.
type workloadClient struct {
	appClient
	slots  []appSlot
	turns  roundRobin
	random *rand.Rand    // shared by its plain applications
	phase  time.Duration // keeps its turns between those of the other workload clients

	due     time.Duration
	current *appSlot
}

// appSlot is a place that one generated application after another fills.
type appSlot struct {
	application      // the latest; its id is noApp while the slot is empty
	booking      int // the number of the reservation that it runs in, or unbooked
	starts, ends time.Duration
	period       time.Duration // from one start to the next, if it is unbooked
	seed         uint64        // of its applications' draws, unless the workload is plain
}

const unbooked = -1

func (w *World) addWorkloadClients() {
	var slots []appSlot
	random := w.random(lifetimeStream)
	for i := range w.sc.Workloads {
		workload := &w.sc.Workloads[i]
		for n := 0; n < workload.Apps && workload.Arrivals == nil; n++ {
			slots = w.appendSlots(slots, workload, n, random)
		}
	}
	seeds := w.random(drawStream)
	for i := range slots {
		if !slots[i].workload.IsPlain() {
			slots[i].seed = seeds.Uint64()
		}
	}
	if w.reservationClient != nil {
		slots = w.reservationClient.appendSlots(slots)
	}
	random.Shuffle(len(slots), func(i, j int) { slots[i], slots[j] = slots[j], slots[i] })
	for i := 0; i < w.sc.Callers && (i < len(slots) || len(w.backlogs) > 0); i++ {
		w.clients = append(w.clients, w.newCaller(i, slots))
	}
}

// newCaller returns the ith of the clients that share the slots and the arrivals.
func (w *World) newCaller(i int, slots []appSlot) dispatch.Client {
	p := &workloadClient{appClient: w.newAppClient(), random: w.random(uint64(len(w.clients)))}
	callers := min(w.sc.Callers, len(slots))
	if i >= callers {
		return newArrivalClient(&p.appClient, i)
	}
	p.slots = slots[ceilDiv(len(slots)*i, callers):ceilDiv(len(slots)*(i+1), callers)]
	p.turns, p.phase = newRoundRobin(w.sc.Poll, len(p.slots)), w.sc.Poll/time.Duration(len(slots))*time.Duration(i)
	if len(w.backlogs) == 0 {
		return p
	}
	return merge(p, newArrivalClient(&p.appClient, i))
}

// appendSlots adds the slot of a workload's nth application, or one for each wave if they overlap.
// Without waves the first lifetime is cut short at random, so that applications do not all end together.
func (w *World) appendSlots(slots []appSlot, workload *scenario.Workload, n int, random *rand.Rand) []appSlot {
	s := appSlot{application: nthApplication(workload, n), booking: unbooked, period: workload.Lifetime}
	if workload.Every == 0 {
		s.ends = 1 + time.Duration(random.Int64N(int64(workload.Lifetime)))
		s.starts = s.ends - workload.Lifetime
		return append(slots, s)
	}
	s.period = (workload.Lifetime + workload.Every - 1) / workload.Every * workload.Every
	first := w.sc.Warmup
	if queues := len(workload.Queues); workload.Stagger {
		first += workload.Every / time.Duration(queues) * time.Duration(n%queues)
	}
	for wave := time.Duration(0); wave < s.period; wave += workload.Every {
		s.starts, s.ends = first+wave, first+wave+workload.Lifetime
		slots = append(slots, s)
	}
	return slots
}

func (p *workloadClient) Next() time.Duration {
	for {
		p.due = p.turns.due + p.phase
		p.current = &p.slots[p.turns.take()]
		if p.current.starts <= p.due || p.turns.turn == 0 {
			return p.due
		}
	}
}

// Call goes by the due time, so that a slow strategy gets the same applications as a fast one.
func (p *workloadClient) Call(a *kit.Actor, now time.Duration, _ func(dispatch.NodeEvent)) error {
	s := p.current
	if s.ends <= p.due && s.id != noApp {
		if err := p.scheduler.Finish(a, s.id); err != nil {
			return err
		}
		s.id = noApp
		p.renew(s, 1)
	}
	isNew := s.id == noApp
	if isNew && s.starts <= p.due {
		p.begin(a, now, s)
	}
	if s.id == noApp {
		return nil
	}
	_, err := p.poll(a, now, &s.application, isNew)
	return err
}

// renew moves a slot on by some number of applications.
func (p *workloadClient) renew(s *appSlot, by int) {
	if s.booking == unbooked {
		s.starts, s.ends = s.starts+time.Duration(by)*s.period, s.ends+time.Duration(by)*s.period
	} else {
		s.booking += by * p.reservationClient.slots
		s.starts, s.ends = p.reservationClient.span(s.booking)
	}
}

// catchUp moves an empty slot to the latest application that has started. That one runs
// even if its end has passed too, so that a lifetime shorter than the poll loses no wave.
func (p *workloadClient) catchUp(s *appSlot) {
	if s.booking == unbooked {
		p.renew(s, int((p.due-s.starts)/s.period))
		return
	}
	for s.ends <= p.due {
		p.renew(s, 1)
	}
}

// begin submits the slot's application, and leaves the slot empty if that is refused.
func (p *workloadClient) begin(a *kit.Actor, now time.Duration, s *appSlot) {
	p.catchUp(s)
	if s.starts > p.due { // between bursts of bookings a slot stands empty
		return
	}
	if s.booking != unbooked {
		s.reservation = bookingID(s.booking)
	}
	if p.journal != nil {
		p.journal.serial++
		s.name = s.workload.Name + "-" + strconv.Itoa(p.journal.serial)
	}
	if s.workload.IsPlain() {
		s.random = p.random
	} else {
		s.draw(s.seed, uint64(s.starts))
	}
	p.start(a, now, s.ends, &s.application)
	if s.id == noApp {
		p.renew(s, 1)
	}
}
