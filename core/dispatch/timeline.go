package dispatch

import (
	"time"

	"github.com/rmbench/rmbench/core/dispatch/sample"
)

// timeline is the worst lag and backlog by due time. Its slices widen as the run goes on, so its size is bounded.
type timeline struct {
	start, width time.Duration
	slices       []slice
}

type slice struct {
	lag     time.Duration
	backlog int64
}

const maxSlices = 256

func newTimeline(start time.Duration) timeline {
	return timeline{start, 10 * time.Millisecond, make([]slice, 0, maxSlices)}
}

func (t *timeline) note(at time.Duration, s slice) {
	for at >= t.width*maxSlices {
		t.widen()
	}
	i := max(int(at/t.width), 0)
	for len(t.slices) <= i {
		t.slices = append(t.slices, slice{})
	}
	t.slices[i] = t.slices[i].worse(s)
}

func (t *timeline) widen() {
	for i, s := range t.slices {
		if i%2 == 1 {
			s = s.worse(t.slices[i/2])
		}
		t.slices[i/2] = s
	}
	t.width *= 2
	t.slices = t.slices[:(len(t.slices)+1)/2]
}

// merge adds another goroutine's timeline of the same window.
func (t *timeline) merge(other *timeline) {
	for t.width < other.width {
		t.widen()
	}
	for i, s := range other.slices {
		t.note(time.Duration(i)*other.width, s)
	}
}

func (s slice) worse(other slice) slice {
	return slice{max(s.lag, other.lag), max(s.backlog, other.backlog)}
}

func (t *timeline) export() []sample.Slice {
	exported := make([]sample.Slice, len(t.slices))
	for i, s := range t.slices {
		exported[i] = sample.Slice{At: (time.Duration(i) * t.width).Seconds(), Lag: s.lag.Seconds(), Backlog: int(s.backlog)}
	}
	return exported
}
