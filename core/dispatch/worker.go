package dispatch

import (
	"time"

	"golang.org/x/sys/cpu"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/dispatch/machine"
)

// worker is a scheduler worker, the committer, or the goroutine that preemption orders have to themselves.
type worker struct {
	*eventLoop
	reply     core.Reply
	orders    []event
	grantTime *histogram
	granted   bool // since it last made room in a closed loop

	_ cpu.CacheLinePad
}

func (w *worker) serve() error {
	w.resume()
	for w.isOpen() {
		switch e := w.peek(); {
		case e == nil:
			w.idle()
		case e.arrived > w.now:
			w.spent(notRunning)
		default:
			w.next++
			w.handle(e)
			if w.mustYield() {
				w.yield()
			}
		}
	}
	return nil
}

func (w *worker) handle(e *event) {
	w.beginEvent(e)
	w.reply.Reset()
	switch {
	case e.isOrder():
		w.apply(e)
	case e.placement != nil:
		w.run.config.Async.commit(w.actor, w.now, e.Node, e.placement, &w.reply)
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
		w.run.post(w.run.dispatcher.eventLoop, w.now, w.orders)
	}
	if w.run.config.InFlight > 0 && e.placement == nil {
		w.countDelivered()
	}
}

// countDelivered makes room in a closed loop before the batch is over, so that the next one is ready when it is.
func (w *worker) countDelivered() {
	const step = 128
	if w.next%step == 0 || w.next == len(w.batch) {
		w.run.delivered.Add(int64((w.next-1)%step + 1))
		if w.granted { // or the two would offer a full cluster to each other without pause
			w.run.dispatcher.sleeper.Wake()
		}
		w.granted = false
	}
}

func (w *worker) idle() {
	w.markIdle()
	w.sleeper.Sleep(machine.Forever)
	w.resume()
}

func (w *worker) countAllWaiting(end time.Duration) {
	for e := w.peek(); e != nil; e = w.peek() {
		w.next++
		w.countWaiting(e, end)
	}
}
