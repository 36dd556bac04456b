package kit

import (
	"fmt"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/rmbench/rmbench/locking"
)

// delegated is an operation that has been given to the Combiner.
type delegated struct {
	locking.Operation
	actor      *Actor
	delegation *delegation
	op         locking.Op
	do         func()

	started   atomic.Bool
	oneIsDone atomic.Bool // of Submit and Run. The second to finish lets the caller go on.

	// Written by whoever has the actor: its own goroutine, but for the time of Run.
	waiting bool
	since   time.Duration
	failure any // what do panicked with
}

// delegation is one run's Combiner, and those who wait for it. They count as waiting for the scheduler lock.
type delegation struct {
	combiner           locking.Combiner
	waitList           waitList
	submitted, running atomic.Int32 // operations, now
}

// MustDelegate reports whether the actor's next operation has to go through [Actor.Delegate].
// One without a Host could not wait for another goroutine, and runs its own.
func (a *Actor) MustDelegate() bool {
	return a.delegation != nil && a.Host != nil && a.delegated.Load() == nil
}

// Delegated is [Actor.Delegate] for an operation with a result.
func Delegated[T any](a *Actor, op locking.Op, do func() T) (result T) {
	a.Delegate(op, func() { result = do() })
	return result
}

// Delegate has the strategy's Combiner call do, which uses the actor, and waits until it has.
func (a *Actor) Delegate(op locking.Op, do func()) {
	d := a.delegation
	o := &delegated{actor: a, delegation: d, op: op, do: do}
	o.Runner = o
	a.Begin(op)
	a.delegated.Store(o)
	if d.submitted.Add(1) > 1 {
		a.uses[op][locking.Scheduler].contended++
		o.beginWait()
	}
	d.combiner.Submit(&o.Operation)
	a.Host.Label() // it may have run the operations of others
	if !o.oneIsDone.Swap(true) {
		a.Host.Park()
	}
	o.endWait()
	d.submitted.Add(-1)
	a.delegated.Store(nil)
	if o.failure != nil {
		panic(o.failure)
	}
	a.pay(locking.NoLock)
}

// Run implements [locking.Runner].
func (o *delegated) Run() {
	a, d := o.actor, o.delegation
	if o.started.Swap(true) {
		fault("repeated operation: the combiner ran one a second time, in\n%s", callPath(1))
	}
	queued := o.waiting
	o.endWait()
	d.running.Add(1)
	if d.waitList.blamesOtherThan(a) {
		d.waitList.acquiredBy(a)
	}
	a.Host.Label()
	o.call()
	if d.waitList.blamesOtherThan(a) {
		d.waitList.releasedBy(a)
	}
	d.running.Add(-1)
	// Its caller may now have to be woken, or may be the one that runs the others' operations.
	if queued || d.submitted.Load() > 1 {
		o.beginWait()
	}
	if o.oneIsDone.Swap(true) {
		a.Host.Unpark()
	}
}

// Go implements [locking.Runner].
func (o *delegated) Go(f func()) { o.actor.Host.Go(f) }

// call keeps a panic for the operation's own goroutine.
func (o *delegated) call() {
	defer func() {
		o.failure = recover()
		if o.failure == nil {
			return
		}
		if _, isFault := o.failure.(*Fault); !isFault {
			o.failure = fmt.Sprintf("%v\n%s", o.failure, debug.Stack())
		}
		o.actor.Abandon()
	}()
	o.do()
}

func (o *delegated) beginWait() {
	o.waiting = true
	o.since = o.actor.beginWait(&o.delegation.waitList)
}

func (o *delegated) endWait() {
	if o.waiting {
		o.waiting = false
		o.actor.endWait(&o.delegation.waitList, locking.Scheduler, o.since)
	}
}

// describe is for a run that has stopped moving.
func (o *delegated) describe() string {
	switch {
	case o.started.Load():
		return "has been run by the combiner, or is being"
	case o.delegation.running.Load() == 0:
		return "waits for a dropped operation: the combiner took it, runs nothing, and has not run it"
	}
	return "waits for the combiner"
}
