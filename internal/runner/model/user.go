package model

import "github.com/rmbench/rmbench/core"

// user is one user's applications in one leaf.
type user struct {
	name string
	apps int
	used amount
	// allowed is the most that each grant may have left the user with.
	allowed peaks
}

func (q *queue) addApp(name string) *user {
	u := q.users[name]
	if u == nil {
		u = &user{name: name}
		q.users[name] = u
	}
	u.apps++
	return u
}

func (q *queue) removeApp(u *user) {
	u.apps--
	if u.apps == 0 {
		delete(q.users, u.name)
	}
}

// checkUser lets a user pass the limit by the one container that was charged last. Without a queue
// lock that may be another than this one, if it was observed while this one's heartbeat ran.
//
// Only the user-limit factor is judged, and not in a reservable queue. The other limits depend on counts
// that a heartbeat may read between a change and its event: the users who wait, and what is booked.
func (m *Model) checkUser(e *core.Event, a *app, n *node, largestCluster amount) error {
	q, u, size, cluster := a.queue, a.user, amountOf(e.Amount), amountOf(e.Cluster)
	if q.config.UserFactor <= 0 || q.config.Plan != nil {
		return nil
	}
	if cluster.exceeds(largestCluster) {
		return broken(ruleUserMax, "container %d counts on a cluster of %v, which has %v", e.Container, cluster, largestCluster)
	}
	limit, own := unlimited, unlimited
	if guarantee := q.guarantee(cluster); guarantee != (amount{}) {
		limit = m.userLimit(guarantee, q.config.UserFactor, size, cluster)
		own = limit.plus(size)
	}
	most := u.allowed.raise(own, n.offered)
	u.allowed.add(m.clock, own)
	if u.used.exceeds(most) {
		return broken(ruleUserMax, "container %d brings user %q of queue %s to %v, more than one container above %v", e.Container, u.name, q.path, u.used, limit)
	}
	return nil
}

// userLimit is a multiple of the guarantee, or of one container if that is larger.
func (m *Model) userLimit(guarantee amount, factor float64, size, cluster amount) amount {
	if m.minAllocation == (amount{}) {
		return scale(guarantee.atLeast(size), factor)
	}
	// Hadoop's limit is in whole minimum allocations, and is compared by dominant share.
	share := func(a amount) float64 { return max(ratio(a.memory, cluster.memory), ratio(a.vcores, cluster.vcores)) }
	if share(m.minAllocation) > share(guarantee) {
		guarantee = m.minAllocation
	}
	times := func(n, step int64) int64 {
		n, step = int64(min(float64(n)*factor, beyondAnyCluster)), max(step, 1)
		return (n + step - 1) / step * step
	}
	limit := amount{times(guarantee.memory, m.minAllocation.memory), times(guarantee.vcores, m.minAllocation.vcores)}
	return limit.atLeast(amount{roundDown(cluster.memory, share(limit)), roundDown(cluster.vcores, share(limit))})
}
