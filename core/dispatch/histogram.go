package dispatch

import (
	"time"

	hdrhistogram "github.com/HdrHistogram/hdrhistogram-go"
	"golang.org/x/sys/cpu"
)

// lags is the lags of some events, by size and by due time.
type lags struct {
	*histogram
	timeline timeline
}

func newLags(start time.Duration) lags { return lags{newHistogram(), newTimeline(start)} }

// note enters an event that waited until now, and the backlog that its arrival made.
func (l *lags) note(due, now time.Duration, backlog int64) {
	l.record(now - due)
	l.timeline.note(due-l.timeline.start, slice{now - due, backlog})
}

// histogram holds latencies to three digits. Its buckets are too many to stay
// in the caches, so it enters latencies in batches, whose misses overlap.
type histogram struct {
	buckets hdrhistogram.Histogram
	batch   []int64

	_ cpu.CacheLinePad
}

const longestRecorded = 24 * time.Hour

func newHistogram() *histogram {
	const batch = 64
	return &histogram{buckets: *hdrhistogram.New(1, int64(longestRecorded), 3), batch: make([]int64, 0, batch)}
}

// record clamps, because the library would drop the worst samples.
func (h *histogram) record(latency time.Duration) {
	h.batch = append(h.batch, int64(min(max(latency, 0), longestRecorded)))
	if len(h.batch) == cap(h.batch) {
		h.flushed()
	}
}

func (h *histogram) flushed() *hdrhistogram.Histogram {
	for _, latency := range h.batch {
		_ = h.buckets.RecordValue(latency)
	}
	h.batch = h.batch[:0]
	return &h.buckets
}

func (h *histogram) add(other *histogram) {
	if other.count() > 0 { // a merge walks every bucket, even of an empty one
		h.buckets.Merge(other.flushed())
	}
}

func (h *histogram) count() int64 { return h.flushed().TotalCount() }

// percentile is the slowest event if there are too few for any to lie beyond it.
func (h *histogram) percentile(p float64) float64 {
	if float64(h.count())*(100-p) < 100 {
		p = 100
	}
	return time.Duration(h.flushed().ValueAtPercentile(p)).Seconds()
}
