package core

import (
	"math"

	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
)

// userLimit is what one user of a leaf may have when asking for size more. The caller has the leaf's lock.
func (q *queue) userLimit(size, total resource.Amount) resource.Amount {
	own := q.guarantee(total)
	base := own.Max(size)
	if !q.home.minAllocation.IsZero() {
		// Hadoop reckons with its smallest container, whatever is asked for.
		size, base = q.home.minAllocation, own
		if size.Share(total) > own.Share(total) {
			base = size
		}
	}
	limit := resource.Unlimited
	if users := q.activeUsers.Load(); q.sharesAmongUsers() && users > 1 {
		current := base.Max(amountOf(&q.used).Add(size))
		limit = q.userPart(current, max(1/float64(users), q.config.MinUserShare), total)
	}
	if q.config.UserFactor > 0 && !own.IsZero() {
		limit = limit.Min(q.userPart(base, q.config.UserFactor, total))
	}
	return limit
}

// userPart is factor times an amount, as a user limit.
func (q *queue) userPart(amount resource.Amount, factor float64, total resource.Amount) resource.Amount {
	if q.home.minAllocation.IsZero() {
		return amount.Scale(factor)
	}
	down := func(n int64) int64 { return int64(math.Min(float64(n)*factor, resource.MaxMemory)) }
	limit := resource.Amount{Memory: down(amount.Memory), VCores: down(amount.VCores)}.RoundUp(q.home.minAllocation)
	// A comparison by dominant share allows that share of either resource.
	share := limit.Share(total)
	return limit.Max(resource.Amount{Memory: fractionOf(total.Memory, share), VCores: fractionOf(total.VCores, share)})
}

// barred is the part of what a leaf asks for that no ancestor's guarantee is enforced for: what its users' factor
// does not allow, or all while its reservation is not in force. The caller has the leaf's lock.
func (q *queue) barred(pending, total resource.Amount) resource.Amount {
	if q.reservation != "" && q.booked.Load() == 0 {
		return pending
	}
	if q.config.UserFactor == 0 {
		return resource.Amount{}
	}
	own, unused := q.guarantee(total), q.unusedGuarantee(total)
	if own.IsZero() || pending.Fits(unused) {
		return resource.Amount{}
	}
	var room resource.Amount
	limit := q.userPart(own, q.config.UserFactor, total).Min(total)
	for u := range q.allUsers() {
		if u.pending.Load() > 0 {
			room = room.Add(limit.Sub(amountOf(&u.used)).Max(resource.Amount{}))
		}
	}
	return pending.Sub(room.Max(unused)).Max(resource.Amount{})
}

func (q *queue) masterLimit(total resource.Amount) resource.Amount {
	return q.guarantee(total).Scale(q.config.MasterShare).RoundUp(q.home.minAllocation)
}

// QueueLimits is what a queue may have in a cluster of some size. Vcores are zero when they do not count.
type QueueLimits struct {
	Guarantee, Maximum resource.Amount
	// User is the most that a lone user may have and still be granted more, and Masters
	// what masters may use once there is one. Where there is no limit, each is the largest amount.
	User, Masters resource.Amount
}

// Limits returns the limits of each queue by its full path, for containers of one size.
func (c Config) Limits(total, size resource.Amount) map[string]QueueLimits {
	noLocks := locking.Strategy{NewLock: func(locking.Class) locking.Locker { return nil }}
	s := New(c, nil, kit.New(noLocks, kit.Instruments{}), Hooks{})
	total, size = s.counted(total), s.counted(size)
	byPath := make(map[string]QueueLimits, len(s.configured))
	for _, q := range s.configured {
		own := QueueLimits{q.guarantee(total), q.maximum(total), q.userLimit(size, total), resource.Unlimited}
		if q.config.MasterShare > 0 {
			own.Masters = q.masterLimit(total)
		}
		byPath[q.name] = own
	}
	return byPath
}
