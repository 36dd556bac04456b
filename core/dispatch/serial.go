package dispatch

import (
	"context"
	"time"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/dispatch/machine"
	"github.com/rmbench/rmbench/locking/kit"
)

// Play does everything that is due before until, on one goroutine in virtual
// time, unless the load is done sooner. Nothing waits in a queue. At equal
// times clients go first, then the plan follower, the nodes, one searcher and the monitor.
func (d *Driver) Play(ctx context.Context, until time.Duration) error {
	on := machine.Machine(new(machine.Real))
	if virtual, ok := d.config.Machine.(machine.Virtual); ok { // its locks work nowhere else
		on = virtual
	}
	g := newGroup(d.config, on)
	p := serialRun{Driver: d, goroutine: g.add(kit.RoleSetup)}
	p.body = func() error { return p.play(until) }
	return g.run(ctx)
}

type serialRun struct {
	*Driver
	*goroutine
	reply core.Reply
}

func (p *serialRun) play(until time.Duration) error {
	p.progress()
	for !p.group.stopped.Load() && p.load.Build(p.actor) {
		p.progress()
	}
	for send := p.handle; !p.group.stopped.Load(); p.progress() {
		earliest := &caller{due: Never}
		for _, c := range p.callers {
			if c.due < earliest.due {
				earliest = c
			}
		}
		nodeDue := p.load.Due()
		p.now = min(until, earliest.due, p.follower.due, nodeDue, p.searcher.due, p.monitor.due)
		switch p.now {
		case until:
			return nil
		case earliest.due:
			if err := earliest.Call(p.actor, p.now, send); err != nil {
				return err
			}
			earliest.due = earliest.Next()
		case p.follower.due:
			p.follower.step(p.actor, p.now)
		case nodeDue:
			if e, sent := p.load.Next(); sent {
				p.handle(e)
			}
		case p.searcher.due:
			p.searcher.pass(p.actor, p.commit)
			p.searcher.due += p.searcher.Interval
		default:
			p.apply(p.monitor.round(p.actor, p.now))
		}
	}
	return nil
}

func (p *serialRun) handle(e NodeEvent) {
	if p.load.Receive(e) {
		p.reply.Reset()
		p.load.Deliver(p.actor, p.now, e, &p.reply)
		p.apply(p.reply.Orders)
	}
}

func (p *serialRun) commit(node core.NodeID, found core.Found) bool {
	if found.Placement != nil {
		p.config.Async.commit(p.actor, p.now, node, found.Placement, &p.reply)
	}
	return true
}

func (p *serialRun) apply(orders []core.Order) {
	for _, order := range orders {
		p.scheduler.Apply(p.actor, p.now, order)
	}
}
