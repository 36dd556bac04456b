package dispatch

import (
	"sync/atomic"
	"time"

	"github.com/rmbench/rmbench/core/cost"
)

// collector makes the pauses that a cost model declares. Garbage comes from work, so they are paced by the CPU costs that are paid.
type collector struct {
	work    atomic.Int64 // nanoseconds paid so far
	resumes atomic.Int64 // when the latest pause ends
}

// pay adds some work, and returns how long its payer must first stand still.
func (c *collector) pay(declared cost.Collector, phase float64, now, cpu time.Duration) time.Duration {
	after := time.Duration(c.work.Add(int64(cpu))) + time.Duration(phase*float64(declared.Every))
	if (after-cpu)/declared.Every < after/declared.Every {
		c.resumes.Store(int64(now + declared.Pause))
	}
	return time.Duration(c.resumes.Load()) - now
}

// awaitCollector stands still, with whatever locks the goroutine holds, for the rest of a pause.
func (m *goroutine) awaitCollector(cpu time.Duration) {
	g := m.group
	if g.Collector.Pause == 0 {
		return
	}
	if left := g.collector.pay(g.Collector, g.CollectorPhase, g.Clock.Now(), cpu); left > 0 {
		m.standStill(func() { m.pauser.Sleep(left) }) // not paid as a cost, which would vary it
	}
}
