package kit

import (
	"time"

	"github.com/rmbench/rmbench/locking"
)

// debt is a declared cost that is still to be paid.
type debt struct {
	op         locking.Op
	under      locking.Class
	cpu, block time.Duration
}

// Owe adds the declared cost of the actor's operation, or of a step of it. It is paid just before the actor next releases
// a lock of that class, whatever the strategy made of it, and so in the same place under every strategy. If the operation
// ends without doing so, it is paid in its last lock, or for [locking.NoLock] after that. It needs [Instruments.Costs].
func (a *Actor) Owe(op locking.Op, under locking.Class, cpu, block time.Duration) {
	for i := range a.debts {
		if d := &a.debts[i]; d.op == op && d.under == under {
			d.cpu += cpu
			d.block += block
			return
		}
	}
	a.debts = append(a.debts, debt{op, under, cpu, block})
}

// payBefore pays what must be paid before a lock of this class is released.
func (a *Actor) payBefore(class locking.Class) {
	a.pay(class)
	if len(a.held) == 1 {
		for other := range locking.ClassCount {
			a.pay(other)
		}
	}
}

func (a *Actor) pay(under locking.Class) {
	unpaid := a.debts[:0]
	for _, d := range a.debts {
		switch {
		case d.under != under:
			unpaid = append(unpaid, d)
		case d.op == a.op || a.now == nil:
			a.spend(d)
		default:
			a.payStep(d)
		}
	}
	a.debts = unpaid
}

func (a *Actor) spend(d debt) {
	paid := a.Host.Pay(d.op, d.cpu, d.block)
	a.cutShort = a.cutShort || !paid
}

// IsCutShort reports whether the run has ended before a cost was paid. Whatever the actor does from then on costs nothing.
func (a *Actor) IsCutShort() bool { return a.cutShort }

// payStep pays in the step's own name, so that waits and holds are blamed on what costs, not on the operation around it.
func (a *Actor) payStep(d debt) {
	outer := a.op
	a.switchTo(d.op)
	began := a.now()
	a.spend(d)
	took := a.now() - began
	a.switchTo(outer)
	for i := range a.held {
		if h := &a.held[i]; h.since != untimed {
			h.since += took
			a.uses[d.op][h.lock.class].addStep(took, h.isShared())
		}
	}
}

func (a *Actor) switchTo(op locking.Op) {
	if a.OnStep != nil {
		a.OnStep()
	}
	before := a.code()
	a.op = op
	for _, h := range a.held {
		if h.lock.waitList.hasWaiters() {
			h.lock.waitList.changeHands(a, before)
		}
	}
	if a.delegated.Load() != nil && a.delegation.waitList.hasWaiters() {
		a.delegation.waitList.changeHands(a, before)
	}
}
