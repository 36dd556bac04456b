package dispatch

import (
	"time"

	"golang.org/x/sys/cpu"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/dispatch/machine"
	"github.com/rmbench/rmbench/locking/kit"
)

// worker is a scheduler worker, the committer, or the goroutine that preemption orders have to themselves.
type worker struct {
	eventLoop
	reply     core.Reply
	orders    []event
	grantTime *histogram
	granted   bool // since it last made room in a closed loop

	_ cpu.CacheLinePad
}

func (r *run) addWorker(role kit.Role) *worker {
	w := &worker{grantTime: newHistogram()}
	r.addEventLoop(&w.eventLoop, role, w)
	r.workers = append(r.workers, w)
	return w
}

func (w *worker) serve() {
	w.wakeUp()
	for w.inWindow() {
		switch e := w.peek(); {
		case e == nil:
			w.markIdle()
			w.sleeper.Sleep(machine.Forever)
			w.wakeUp()
		case e.arrived > w.now:
			w.spent(notRunning)
		default:
			w.next++
			w.handle(e)
			if w.mustYield(w.lag) {
				w.yield()
			}
		}
	}
}

func (w *worker) handle(e *event) {
	w.beginEvent(e)
	w.reply.Reset()
	switch {
	case e.isOrder():
		w.apply(e)
	case e.placement != nil:
		w.run.Async.commit(w.actor, w.now, e.Node, e.placement, &w.reply)
		w.run.committer.uncommitted.Add(-1)
	default:
		w.run.load.Deliver(w.actor, w.now, e.NodeEvent, &w.reply)
	}
	w.spent(account(e.Op))
	for _, c := range w.reply.Start {
		w.grantTime.record(w.now - c.Request().Launch.Asked)
		w.granted = true
	}
	if len(w.reply.Orders) > 0 {
		w.orders = appendOrders(w.orders[:0], w.now, w.reply.Orders)
		w.run.dispatcher.post(w.now, w.orders)
	}
	if w.run.InFlight > 0 && e.placement == nil {
		w.countDelivered()
	}
}

// countDelivered makes room in a closed loop before the batch is over, so that the next one is ready when it is.
func (w *worker) countDelivered() {
	const chunk = 128
	if w.next%chunk == 0 || w.next == len(w.batch) {
		w.run.delivered.Add(int64((w.next-1)%chunk + 1))
		if w.granted { // or the two would offer a full cluster to each other without pause
			w.run.dispatcher.sleeper.Wake()
		}
		w.granted = false
	}
}

func (w *worker) countLeft(end time.Duration) {
	for e := w.peek(); e != nil; e = w.peek() {
		w.next++
		w.leaveEvent(e, end)
	}
}
