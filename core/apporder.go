package core

import "github.com/rmbench/rmbench/core/resource"

// userCursor is the next application of a user whom a search of a leaf has reached.
type userCursor struct {
	user *user
	app  *app
	key  int64 // absent when the user has no more
}

// appCursor is a search's place among the applications of a leaf. It begins with key at first.
type appCursor struct {
	key int64 // of the last application or, where users have a limit, of the last user looked at
	// The users who have been reached are kept in the offer.
	taken int // among them, or -1
}

// nextApp returns nil when no application is left. It needs the leaf's lock.
func (o *offer) nextApp(leaf *queue, t *appCursor, reach resource.Amount) (next *app) {
	if leaf.limitsUsers() {
		return o.nextOfUsers(leaf, t, reach)
	}
	next, t.key = leaf.anyone.apps.next(t.key, reach)
	return next
}

// nextOfUsers merges the users' rankings, so that a leaf's order holds across users.
// A user is looked at only once one of theirs could be next.
func (o *offer) nextOfUsers(leaf *queue, t *appCursor, reach resource.Amount) *app {
	if t.key == first {
		o.reached, t.taken = o.reached[:0], -1
	}
	if t.taken >= 0 {
		last := &o.reached[t.taken]
		last.app, last.key = last.user.apps.next(last.key, reach)
	}
	best := userCursor{key: absent}
	for i, each := range o.reached {
		if rankOf(each.key) < rankOf(best.key) {
			best, t.taken = each, i
		}
	}
	limit := leaf.userLimit(reach.Min(amountOf(&leaf.largestFloor)), o.total) // no user's own is higher
	for rankOf(t.key) < rankOf(best.key) {
		var next userCursor
		if next.user, t.key = leaf.users.nextWithin(t.key, reach, limit); next.user == nil || !o.userMayGrow(leaf, next.user) {
			continue
		}
		if next.app, next.key = next.user.apps.next(first, reach); next.app == nil {
			continue
		}
		if rankOf(next.key) < rankOf(best.key) {
			best, t.taken = next, len(o.reached)
		}
		o.reached = append(o.reached, next)
	}
	return best.app
}

// userMayGrow asks on behalf of the user's smallest ask, whose limit is the tightest.
func (o *offer) userMayGrow(leaf *queue, u *user) bool {
	return leaf.userMayGrow(u, resource.Unpack(u.apps.top().floor), o.total)
}
