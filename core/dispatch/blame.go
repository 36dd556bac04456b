package dispatch

import (
	"time"

	"golang.org/x/sys/cpu"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
)

// blame splits the summed lag of one station by cause.
//
// Summed lag is the backlog integrated over time. So each stretch of the
// goroutine's time is charged by the number of events then waiting, and the parts
// add up. That number is not known at the time, since the schedule is generated
// as it is consumed. The stretches are therefore kept until an event that
// arrived after them is begun, which is when every earlier arrival has been seen.
type blame struct {
	stretches      []interval // from head on, they are still to be settled
	head           int
	settled        time.Duration
	arrived, begun int64

	before account   // gets an event's time before it arrived
	lag    []float64 // nanoseconds, by account
	waits  map[wait]account
	total  float64 // summed apart from the accounts, so that the two can be compared

	_ cpu.CacheLinePad
}

type interval struct {
	until   time.Duration
	begun   int64 // events, by its start
	account account
}

// An account is an Op being handled, one of these three, or a wait.
type account int32

const (
	notRunning = account(locking.OpCount) + iota
	upstream
	routing
	firstWait
)

type wait struct {
	op     locking.Op
	class  locking.Class
	holder kit.Holder
	known  bool
}

func newBlame(start time.Duration, before account) *blame {
	return &blame{settled: start, before: before, lag: make([]float64, firstWait), waits: map[wait]account{}}
}

// spend says what the goroutine has been doing since the last call.
func (l *blame) spend(on account, until time.Duration) {
	if n := len(l.stretches); n > l.head && l.stretches[n-1].begun == l.begun && l.stretches[n-1].account == on {
		l.stretches[n-1].until = until
		return
	}
	l.stretches = append(withRoom(l.stretches, 1), interval{until, l.begun, on})
}

func (l *blame) spendWaiting(op locking.Op, class locking.Class, began time.Duration, stretches []kit.Stretch) {
	l.spend(account(op), began)
	for _, s := range stretches {
		w := wait{op, class, s.Holder, s.Known}
		on, known := l.waits[w]
		if !known {
			on = account(len(l.lag))
			l.lag = append(l.lag, 0)
			l.waits[w] = on
		}
		l.spend(on, s.Until)
	}
}

// arrive enters the next event, which waited until now, and returns the backlog that it made on arrival.
func (l *blame) arrive(due, arrived, now time.Duration) int64 {
	at := min(max(arrived, l.settled), now)
	l.total += float64(now - due)
	l.lag[l.before] += float64(at - due)
	begun := l.settle(at)
	l.arrived++
	return l.arrived - begun
}

// settle charges the time up to a moment, and returns how many events had been begun by then.
func (l *blame) settle(to time.Duration) int64 {
	for ; l.head < len(l.stretches); l.head++ {
		s := &l.stretches[l.head]
		if end := min(s.until, to); end > l.settled {
			l.lag[s.account] += float64(l.arrived-s.begun) * float64(end-l.settled)
			l.settled = end
		}
		if s.until > to {
			begun := s.begun
			if l.head > len(l.stretches)/2 {
				l.stretches, l.head = append(l.stretches[:0], l.stretches[l.head:]...), 0
			}
			return begun
		}
	}
	l.stretches, l.head = l.stretches[:0], 0
	return l.begun
}

func (l *blame) unsettled() int { return len(l.stretches) - l.head }

func (l *blame) export() (blame sample.Blame) {
	if l == nil {
		return blame
	}
	causes := make([]sample.Cause, len(l.lag))
	for op := range notRunning {
		causes[op] = sample.Cause{Activity: sample.Handling, Op: locking.Op(op).String()}
	}
	causes[notRunning].Activity, causes[upstream].Activity = sample.NotRunning, sample.Upstream
	causes[routing] = sample.Cause{Activity: sample.Handling, Op: sample.Route}
	for w, on := range l.waits {
		causes[on] = sample.Cause{Activity: sample.Waiting, Op: w.op.String(), Class: w.class.String()}
		if w.known {
			causes[on].HolderOp, causes[on].HolderRole = w.holder.Op.String(), w.holder.Role.String()
		}
	}
	blame.Total = l.total / float64(time.Second)
	for on, lag := range l.lag {
		if lag > 0 {
			blame.Parts = append(blame.Parts, sample.Part{Cause: causes[on], Lag: lag / float64(time.Second)})
		}
	}
	return blame
}
