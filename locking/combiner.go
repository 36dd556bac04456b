package locking

import (
	"fmt"
	"runtime/debug"
	"sync/atomic"
	"time"
)

// Combiner decides on which goroutine each of the scheduler's operations runs. The operations
// still request their locks, and a preemption round, which mostly needs none, is not submitted.
type Combiner interface {
	// Submit must see to it that the operation is Run once, now or later, by this goroutine or another.
	// It need not wait for that: its caller does. To work in a forecast it must block in nothing but Run.
	Submit(*Operation)
}

// Operation is one call of the scheduler, which its caller is waiting for.
type Operation struct {
	actor      *Actor
	delegation *delegation
	op         Op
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
	combiner           Combiner
	waitList           waitList
	submitted, running atomic.Int32 // operations, now
}

// Delegates reports whether operations must go through [Kit.Delegate].
func (k *Kit) Delegates() bool { return k.delegation != nil }

// Delegate has the strategy's Combiner call do, which uses the actor, and waits until it has.
func (k *Kit) Delegate(a *Actor, op Op, do func()) {
	d := k.delegation
	o := &Operation{actor: a, delegation: d, op: op, do: do}
	a.Begin(op)
	a.delegated.Store(o)
	if d.submitted.Add(1) > 1 {
		a.uses[op][Scheduler].contended++
		o.beginWait()
	}
	d.combiner.Submit(o)
	if !o.oneIsDone.Swap(true) {
		a.Host.Park()
	}
	o.endWait()
	d.submitted.Add(-1)
	a.delegated.Store(nil)
	if o.failure != nil {
		panic(o.failure)
	}
	a.pay(NoLock)
}

// Run carries the operation out on the calling goroutine.
func (o *Operation) Run() {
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

// Go starts a goroutine. A Combiner uses it in place of the go statement, which a forecast cannot follow.
func (o *Operation) Go(f func()) { o.actor.Host.Go(f) }

// call keeps a panic for the operation's own goroutine.
func (o *Operation) call() {
	defer func() {
		if o.failure = recover(); o.failure == nil {
			return
		}
		if _, isFault := o.failure.(*Fault); !isFault {
			o.failure = fmt.Sprintf("%v\n%s", o.failure, debug.Stack())
		}
		o.actor.Abandon()
	}()
	o.do()
}

func (o *Operation) beginWait() { o.waiting, o.since = true, o.actor.beginWait(&o.delegation.waitList) }

func (o *Operation) endWait() {
	if o.waiting {
		o.waiting = false
		o.actor.endWait(&o.delegation.waitList, Scheduler, o.since)
	}
}

// describe is for a run that has stopped moving.
func (o *Operation) describe() string {
	switch {
	case o.started.Load():
		return "has been run by the combiner, or is being"
	case o.delegation.running.Load() == 0:
		return "waits for a dropped operation: the combiner took it, runs nothing, and has not run it"
	}
	return "waits for the combiner"
}
