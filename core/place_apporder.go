package core

import (
	"github.com/rmbench/rmbench/core/ranking"
	"github.com/rmbench/rmbench/core/resource"
)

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
func (o *offer) nextApp(leaf *queue, t *appCursor, atMost resource.Amount) (next *app) {
	if leaf.limitsUsers() {
		return o.nextOfUsers(leaf, t, atMost)
	}
	next, t.key = leaf.anyone.apps.Next(t.key, atMost)
	return next
}

// nextOfUsers merges the users' rankings, so that a leaf's order holds across users.
// A user is looked at only once one of theirs could be next.
func (o *offer) nextOfUsers(leaf *queue, t *appCursor, atMost resource.Amount) *app {
	if t.key == ranking.First {
		o.userCursors, t.taken = o.userCursors[:0], -1
	}
	if t.taken >= 0 {
		last := &o.userCursors[t.taken]
		last.app, last.key = last.user.apps.Next(last.key, atMost)
	}
	best := userCursor{key: ranking.Absent}
	for i, each := range o.userCursors {
		if ranking.RankOf(each.key) < ranking.RankOf(best.key) {
			best, t.taken = each, i
		}
	}
	limit := leaf.userLimit(atMost.Min(amountOf(&leaf.largestOfSmallest)), o.total) // no user's own is higher
	for ranking.RankOf(t.key) < ranking.RankOf(best.key) {
		var next userCursor
		next.user, t.key = leaf.users.NextWithin(t.key, atMost, limit)
		if next.user == nil || !o.userMayGrow(leaf, next.user) {
			continue
		}
		next.app, next.key = next.user.apps.Next(ranking.First, atMost)
		if next.app == nil {
			continue
		}
		if ranking.RankOf(next.key) < ranking.RankOf(best.key) {
			best, t.taken = next, len(o.userCursors)
		}
		o.userCursors = append(o.userCursors, next)
	}
	return best.app
}

// userMayGrow asks on behalf of the user's smallest ask, whose limit is the tightest.
func (o *offer) userMayGrow(leaf *queue, u *user) bool {
	return leaf.userMayGrow(u, resource.Unpack(u.apps.Top().Smallest), o.total)
}
