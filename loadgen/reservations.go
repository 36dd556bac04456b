package loadgen

import (
	"strconv"
	"time"

	"github.com/rmbench/rmbench/core/dispatch"
	"github.com/rmbench/rmbench/core/plan"
	"github.com/rmbench/rmbench/loadgen/scenario"
	"github.com/rmbench/rmbench/locking/kit"
)

// reservationClient books the generated reservations. Reservations are numbered, and number n + slots starts
// as number n ends or, with bursts, no sooner. All follows from the number, so the
// applications that use them need no word from this goroutine.
type reservationClient struct {
	// Fixed by newReservationClient.
	*World
	settings *scenario.Reservations
	plans    []bookedPlan // as settings.Queues
	duration time.Duration
	slots    int // the most that are in force at once
	clock    burstClock
	crowded  bool // the plans cannot hold a container for each reservation

	// The client's.
	number    int
	rejection error // the latest
}

type bookedPlan struct {
	step       time.Duration
	containers int64 // in each reservation
}

func newReservationClient(w *World) *reservationClient {
	settings := w.sc.Reservations
	b := &reservationClient{World: w, settings: settings, duration: settings.Duration, number: settings.Active - 1}
	leaves := map[string]scenario.Leaf{}
	for _, leaf := range w.sc.Leaves() {
		leaves[leaf.Path] = leaf
	}
	total := w.sc.Counted(w.sc.Capacity())
	perPlan := ceilDiv(settings.Active, len(settings.Queues))
	for _, path := range settings.Queues {
		leaf := leaves[path]
		share := min(settings.Share/float64(perPlan),
			min(leaf.Plan.InstantShare, leaf.Plan.AverageShare)/float64(ceilDiv(perPlan, settings.Users)))
		containers := int64(share * leaf.Guarantee / settings.Size.Share(total))
		b.plans = append(b.plans, bookedPlan{leaf.Plan.Step, max(containers, 1)})
		b.duration = max(b.duration, leaf.Plan.Step)
		b.crowded = b.crowded || containers == 0
	}
	b.slots, b.clock = settings.MostAtOnce(b.duration), newBurstClock(settings.Bursts, w.sc.Warmup)
	return b
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

func bookingID(n int) plan.ID { return plan.ID("booking-" + strconv.Itoa(n)) }

// owner returns the index of a reservation's queue, and its user.
func (b *reservationClient) owner(n int) (queue int, user string) {
	appSlot := n % b.slots
	return appSlot % len(b.plans), userName(appSlot / len(b.plans) % b.settings.Users)
}

// nominalEnd spreads the ends evenly. The first reservations are cut short to begin that.
func (b *reservationClient) nominalEnd(n int) time.Duration {
	active := b.settings.Active
	return time.Duration(n/active)*b.duration + time.Duration(float64(b.duration)*float64(n%active+1)/float64(active))
}

// ahead is how long before its start a reservation is booked.
func (b *reservationClient) ahead() time.Duration { return b.duration / 4 }

// nominalStart is for a reservation after the first Active. Bursts bring its booking forward, and so its start.
func (b *reservationClient) nominalStart(n int) time.Duration {
	even := b.nominalEnd(n - b.settings.Active)
	if b.settings.Bursts.Every == 0 || even <= b.ahead() {
		return even
	}
	return b.ahead() + saturate(b.clock.unweigh(b.clock.start+float64(even-b.ahead())))
}

// span is when a reservation is in force, in whole steps of its plan.
func (b *reservationClient) span(n int) (start, end time.Duration) {
	step := b.plans[n%b.slots%len(b.plans)].step
	align := func(t time.Duration) time.Duration { return (t + step - 1) / step * step }
	if n < b.settings.Active {
		return 0, align(b.nominalEnd(n))
	}
	start = b.nominalStart(n)
	return align(start), align(start + b.duration)
}

// appendSlots adds an application for each reservation, which fills it from start to end.
func (b *reservationClient) appendSlots(slots []appSlot) []appSlot {
	workload := &scenario.Workload{Name: "booked", Size: b.settings.Size}
	for n := range b.slots {
		queue, user := b.owner(n)
		app := application{workload: workload, queue: b.settings.Queues[queue], user: user, tasks: b.plans[queue].containers, size: b.settings.Size}
		s := appSlot{application: app, booking: n}
		s.starts, s.ends = b.span(n)
		slots = append(slots, s)
	}
	return slots
}

func (*reservationClient) Role() kit.Role { return kit.RoleReservation }

// Next books each reservation a quarter of its length ahead.
func (b *reservationClient) Next() time.Duration {
	b.number++
	return max(b.nominalStart(b.number)-b.ahead(), 0)
}

func (b *reservationClient) Call(a *kit.Actor, now time.Duration, _ func(dispatch.NodeEvent)) error {
	b.book(a, now, b.number)
	return nil
}

func (b *reservationClient) book(a *kit.Actor, now time.Duration, n int) {
	queue, user := b.owner(n)
	start, end := b.span(n)
	stage := plan.Stage{Count: b.plans[queue].containers, Group: 1, Size: b.settings.Size, Duration: end - start}
	definition := plan.Definition{ID: bookingID(n), User: user, Arrival: start, Deadline: end, Stages: []plan.Stage{stage}}
	if err := b.scheduler.Reserve(a, now, b.settings.Queues[queue], definition); !b.countBooking(definition.ID, err) {
		b.rejection = err
	}
}
