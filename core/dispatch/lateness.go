package dispatch

import "time"

// onTime is the lag within which a queue counts as having caught up. Shared machines stall for a few milliseconds.
const onTime = 10 * time.Millisecond

// lags is the lags of some events, by size and by due time.
type lags struct {
	*histogram
	start    time.Duration // of the window
	timeline timeline
}

func newLags(start time.Duration) lags { return lags{newHistogram(), start, newTimeline()} }

// note enters an event that waited until now, and the backlog that its arrival made.
func (l *lags) note(due, now time.Duration, backlog int64) {
	l.record(now - due)
	l.timeline.note(due-l.start, slice{now - due, backlog})
}

func (l *lags) merge(other *lags) {
	l.add(other.histogram)
	l.timeline.merge(&other.timeline)
}

// lateness is how well one goroutine kept up with what was due.
type lateness struct {
	lags
	handled, left int64
	began         time.Duration // the latest event
	caughtUp      time.Duration // when it was last on time, or had nothing waiting
	oldestLeft    time.Duration // the longest lag of what was left at the end
	longestQueued time.Duration // the same, less any time upstream
}

func (l *lateness) begin(due, now time.Duration) {
	l.handled++
	if now-due <= onTime {
		l.caughtUp = now
	} else if l.began < due {
		l.caughtUp = max(l.caughtUp, due)
	}
	l.began = now
}

// leave counts something still waiting at the end.
func (l *lateness) leave(due, arrived, end time.Duration) {
	l.left++
	if l.left == 1 && l.began < due {
		l.caughtUp = max(l.caughtUp, due)
	}
	l.oldestLeft, l.longestQueued = max(l.oldestLeft, end-due), max(l.longestQueued, end-arrived)
}

// isBehind tells a growing backlog from a passing one: the queue ends late, and never caught up in the last quarter.
func (l *lateness) isBehind(start, end time.Duration) bool {
	return l.oldestLeft > onTime && l.caughtUp < end-(end-start)/4
}
