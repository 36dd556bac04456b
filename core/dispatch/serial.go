package dispatch

import (
	"context"
	"time"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/locking/kit"
)

// Play does everything that is due before until, on one goroutine in virtual
// time, unless the load is done sooner. Nothing waits at a station. At equal
// times clients go first, then the plan follower, the nodes, one searcher and the monitor.
func (d *Driver) Play(ctx context.Context, until time.Duration) error {
	*d.Clock = Clock{virtual: d}
	p := &serialRun{group: d.newGroup(until)}
	p.spawn(kit.RoleSetup, p.play)
	return p.execute(ctx)
}

type serialRun struct {
	group
	actor  *kit.Actor
	reply  core.Reply
	orders []core.Order
}

func (p *serialRun) play(m *goroutine) {
	p.actor = m.actor
	m.progress()
	for !p.stopped.Load() && p.load.Build(p.actor) {
		m.progress()
	}
	earliest := p.earliestCaller()
	for send := p.handle; !p.stopped.Load(); m.progress() {
		nodeDue := p.load.Due()
		p.now = min(p.until, earliest.due, p.follower.due, nodeDue, p.searcher.due, p.monitor.due)
		switch p.now {
		case p.until:
			return
		case earliest.due:
			if err := earliest.Call(p.actor, p.now, send); err != nil {
				p.stopFor(err)
				return
			}
			earliest.due = earliest.Next()
			earliest = p.earliestCaller()
		case p.follower.due:
			p.follower.stepped(p.now, p.now, p.scheduler.FollowPlans(p.actor, p.now))
		case nodeDue:
			if e, sent := p.load.Next(); sent {
				p.handle(e)
			}
		case p.searcher.due:
			p.searcher.pass(p.actor, p.commit)
			p.searcher.due += p.searcher.Interval
		default:
			p.monitor.pass(p.now)
			p.orders = p.scheduler.Preempt(p.actor, p.now, p.orders[:0])
			p.apply(p.orders)
		}
	}
}

func (p *serialRun) earliestCaller() *caller {
	earliest := &caller{due: Never}
	for _, c := range p.callers {
		if c.due < earliest.due {
			earliest = c
		}
	}
	return earliest
}

func (p *serialRun) handle(e NodeEvent) {
	if _, fresh := p.load.Receive(e); fresh {
		p.reply.Reset()
		p.load.Deliver(p.actor, p.now, e, &p.reply)
		p.apply(p.reply.Orders)
	}
}

func (p *serialRun) commit(node core.NodeID, found core.Found) bool {
	if found.Placement != nil {
		p.Async.commit(p.actor, p.now, node, found.Placement, &p.reply)
	}
	return true
}

func (p *serialRun) apply(orders []core.Order) {
	for _, order := range orders {
		p.scheduler.Apply(p.actor, p.now, order)
	}
}
