package preempt

import (
	"slices"

	"github.com/rmbench/rmbench/core/resource"
)

// roomLeft is the room on each node and under each parent's maximum, as a round changes them.
type roomLeft struct {
	queues   []Queue
	free     []resource.Amount
	headroom []resource.Amount
}

func newRoomLeft(s *Snapshot) roomLeft {
	l := roomLeft{s.Queues, make([]resource.Amount, len(s.Nodes)), make([]resource.Amount, len(s.Queues))}
	for i := range s.Nodes {
		l.free[i] = s.Nodes[i].Free
	}
	for i := len(s.Queues) - 1; i > 0; i-- {
		q := &s.Queues[i]
		// So far, headroom[i] is minus what the children of i use.
		left := l.headroom[i].Sub(q.Used).Sub(q.Claimed)
		l.headroom[q.Parent] = l.headroom[q.Parent].Add(left)
		l.headroom[i] = q.Max.Add(left)
	}
	return l
}

func (l *roomLeft) clone() roomLeft {
	return roomLeft{l.queues, slices.Clone(l.free), slices.Clone(l.headroom)}
}

// add counts a leaf's containers on a node as gone, or for a negative amount as placed.
func (l *roomLeft) add(leaf, node int, amount resource.Amount) {
	l.free[node] = l.free[node].Add(amount)
	for q := l.queues[leaf].Parent; q > 0; q = l.queues[q].Parent {
		l.headroom[q] = l.headroom[q].Add(amount)
	}
}

// room returns what a leaf could be given on a node.
func (l *roomLeft) room(leaf, node int) resource.Amount {
	room := l.free[node]
	for q := l.queues[leaf].Parent; q > 0; q = l.queues[q].Parent {
		room = room.Min(l.headroom[q])
	}
	return room
}

// cappedAt returns the leaf's nearest ancestor whose maximum leaves no room for size, or none.
func (l *roomLeft) cappedAt(leaf int, size resource.Amount) int {
	for q := l.queues[leaf].Parent; q > 0; q = l.queues[q].Parent {
		if !size.Fits(l.headroom[q]) {
			return q
		}
	}
	return none
}
