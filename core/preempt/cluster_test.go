package preempt

import (
	"slices"
	"time"

	"github.com/rmbench/rmbench/core/resource"
)

// cluster plays the scheduler's part around a snapshot.
type cluster struct {
	Snapshot
	policy Policy
	lastID int64
}

// newCluster has nodes with the given free room, two to a rack. Usage and demand come from run and ask.
func newCluster(queues []Queue, free ...int64) *cluster {
	c := &cluster{Snapshot: Snapshot{Total: queues[0].Guarantee, Queues: slices.Clone(queues)}, policy: undamped}
	for i, room := range free {
		c.Nodes = append(c.Nodes, Node{Rack: i / 2, Free: units(room), HeldFor: none})
	}
	return c
}

func (c *cluster) start(leaf, node int, size resource.Amount) *Container {
	c.lastID++
	c.Containers = append(c.Containers, Container{Queue: leaf, Node: node, Size: size, ID: c.lastID})
	return &c.Containers[len(c.Containers)-1]
}

func (c *cluster) run(leaf, node int, size int64, count int) {
	for range count {
		c.start(leaf, node, units(size))
	}
}

func (c *cluster) ask(leaf int, size, count int64, hosts ...int) *Request {
	q := Request{Queue: leaf, Size: units(size), Count: count, Hosts: hosts}
	for _, host := range hosts {
		q.Racks = append(q.Racks, c.Nodes[host].Rack)
	}
	c.Requests = append(c.Requests, q)
	return &c.Requests[len(c.Requests)-1]
}

// recount derives the queues' totals and shares from the containers and requests.
func (c *cluster) recount() {
	for i := range c.Queues {
		q := &c.Queues[i]
		q.Used, q.Masters, q.Pending = resource.Amount{}, resource.Amount{}, q.Claimed
	}
	for _, v := range c.Containers {
		q := &c.Queues[v.Queue]
		q.Used = q.Used.Add(v.Size)
		if v.Master {
			q.Masters = q.Masters.Add(v.Size)
		}
	}
	for _, r := range c.Requests {
		c.Queues[r.Queue].Pending = c.Queues[r.Queue].Pending.Add(r.Size.Times(r.Count))
	}
	c.Shares = Amounts(c.policy, c.Total, c.Queues, c.Shares)
}

// round decides, and applies the marks but not the claims.
func (c *cluster) round() Decision {
	c.recount()
	d := Select(c.policy, &c.Snapshot)
	for _, v := range d.Mark {
		c.Containers[v].Marked, c.Containers[v].MarkedAt = true, c.Now
	}
	for _, v := range d.Unmark {
		c.Containers[v].Marked = false
	}
	return d
}

func (c *cluster) after(wait time.Duration) Decision {
	c.Now += wait
	return c.round()
}

// grant starts one container of a request.
func (c *cluster) grant(request, node int) {
	q := &c.Requests[request]
	q.Count--
	c.Nodes[node].Free = c.Nodes[node].Free.Sub(q.Size)
	c.start(q.Queue, node, q.Size)
}

// settle carries out the claims.
func (c *cluster) settle(d Decision) {
	for _, claim := range d.Claims {
		for _, v := range claim.Victims {
			c.Nodes[claim.Node].Free = c.Nodes[claim.Node].Free.Add(c.Containers[v].Size)
			c.Containers[v].Node = none
		}
		c.grant(claim.Request, claim.Node)
	}
	c.Containers = slices.DeleteFunc(c.Containers, func(v Container) bool { return v.Node == none })
}
