package plan

import (
	"container/list"

	"github.com/rmbench/rmbench/core/resource"
)

// tolerance keeps a share such as 0.29, which no float holds exactly, from refusing 29 of 100.
const tolerance = 1 + 1e-12

// user is what one user has booked, with as much of the past as the average limit needs.
type user struct {
	name     string
	load     timeline
	bookings int
	// idleEntry is in Plan.idle while there are no bookings, since the step idleSince.
	idleEntry *list.Element
	idleSince int64
}

// userNamed returns nil if the policy limits no user. A new user is not kept until retained.
func (p *Plan) userNamed(name string) *user {
	if p.policy.InstantShare >= 1 && p.window == 0 {
		return nil
	}
	if u := p.users[name]; u != nil {
		return u
	}
	return &user{name: name}
}

func (p *Plan) retain(u *user) {
	if u == nil {
		return
	}
	u.bookings++
	if u.idleEntry != nil {
		p.idle.Remove(u.idleEntry)
		u.idleEntry = nil
	}
	p.users[u.name] = u
}

func (p *Plan) release(u *user) {
	if u == nil {
		return
	}
	u.bookings--
	if u.bookings == 0 {
		u.idleEntry = p.idle.PushBack(u)
		u.idleSince = p.step
	}
}

func (p *Plan) forgetIdleUsers() {
	for entry := p.idle.Front(); entry != nil; entry = p.idle.Front() {
		u := entry.Value.(*user)
		if u.idleSince+p.window > p.step {
			return
		}
		p.idle.Remove(entry)
		delete(p.users, u.name)
	}
}

// instantLimit returns the most that one user may have booked at any step.
func (p *Plan) instantLimit() resource.Amount {
	limit := areaOf(p.capacity, min(p.policy.InstantShare, 1)*tolerance)
	return resource.Amount{Memory: int64(limit.memory), VCores: int64(limit.vcores)}
}

// exceedsAverage reports whether u is over the average limit in a window that meets [from, to).
func (p *Plan) exceedsAverage(u *user, from, to int64) bool {
	limit := areaOf(p.capacity, p.policy.AverageShare*tolerance*float64(p.window))
	first, last := from-p.window+1, to-1
	if u.load.integral(first, last+p.window).fits(limit) {
		return false
	}
	peak := u.load.peak(first, last+p.window)
	if areaOf(peak, float64(p.window)).fits(limit) {
		return false
	}
	for start := first; ; {
		slack := limit.sub(u.load.integral(start, start+p.window))
		if !(area{}).fits(slack) {
			return true
		}
		if start == last {
			return false
		}
		// The integral is linear until an end of the window meets a point, and never grows faster than peak.
		_, tail := u.load.around(start)
		_, head := u.load.around(start + p.window)
		safe := min(slack.memory/float64(peak.Memory), forever)
		if peak.VCores > 0 {
			safe = min(safe, slack.vcores/float64(peak.VCores))
		}
		start = min(last, max(start+1, min(tail, head-p.window), start+int64(safe)))
	}
}
