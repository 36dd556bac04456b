package dispatch

import (
	"time"

	hdrhistogram "github.com/HdrHistogram/hdrhistogram-go"
	"golang.org/x/sys/cpu"

	"github.com/rmbench/rmbench/internal/results"
)

// histogram holds latencies to three digits.
type histogram struct{ *hdrhistogram.Histogram }

const longestRecorded = 24 * time.Hour

func newHistogram() histogram {
	padded := &struct {
		hdrhistogram.Histogram
		_ cpu.CacheLinePad
	}{Histogram: *hdrhistogram.New(1, int64(longestRecorded), 3)}
	return histogram{&padded.Histogram}
}

// record clamps, because the library would drop the worst samples.
func (h histogram) record(latency time.Duration) {
	_ = h.RecordValue(int64(min(max(latency, 0), longestRecorded)))
}

func (h histogram) percentile(p float64) float64 {
	return time.Duration(h.ValueAtPercentile(p)).Seconds()
}

// onTime is the lag within which a queue counts as having caught up. Shared machines stall for a few milliseconds.
const onTime = 10 * time.Millisecond

// gauge is how well one goroutine kept up with what was due.
type gauge struct {
	histogram
	handled, left int64
	began         time.Duration // the latest event
	caughtUp      time.Duration // when it was last on time, or had nothing waiting
	oldestLeft    time.Duration // the longest lag of what was left at the end
	longestQueued time.Duration // the same, less any time upstream
}

func (g *gauge) begin(due, now time.Duration) {
	if g.handled++; now-due <= onTime {
		g.caughtUp = now
	} else if g.began < due {
		g.caughtUp = max(g.caughtUp, due)
	}
	g.began = now
}

// leave counts something still waiting at the end with the lag that it has so far.
func (g *gauge) leave(due, arrived, end time.Duration) {
	g.record(end - due)
	if g.left++; g.left == 1 && g.began < due {
		g.caughtUp = max(g.caughtUp, due)
	}
	g.oldestLeft, g.longestQueued = max(g.oldestLeft, end-due), max(g.longestQueued, end-arrived)
}

// isBehind tells a growing backlog from a passing one: the queue ends late, and never caught up in the last quarter.
func (g *gauge) isBehind(start, end time.Duration) bool {
	return g.oldestLeft > onTime && g.caughtUp < end-(end-start)/4
}

// timeline is the worst lag and backlog by due time. Its slices widen as the run goes on, so its size is bounded.
type timeline struct {
	width  time.Duration
	slices []slice
}

type slice struct {
	lag     time.Duration
	backlog int64
}

const maxSlices = 256

func newTimeline() timeline { return timeline{10 * time.Millisecond, make([]slice, 0, maxSlices)} }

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
	t.width, t.slices = 2*t.width, t.slices[:(len(t.slices)+1)/2]
}

func (s slice) worse(other slice) slice {
	return slice{max(s.lag, other.lag), max(s.backlog, other.backlog)}
}

func (t *timeline) export() []results.Slice {
	exported := make([]results.Slice, len(t.slices))
	for i, s := range t.slices {
		exported[i] = results.Slice{At: (time.Duration(i) * t.width).Seconds(), Lag: s.lag.Seconds(), Backlog: int(s.backlog)}
	}
	return exported
}
