package loadgen

import (
	"math/rand/v2"
	"time"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/loadgen/scenario"
	"github.com/rmbench/rmbench/locking/kit"
)

// drawnApp is an application of a workload that is not plain. It belongs to its client's goroutine.
// It draws from a stream of its own, so that what it asks for depends on neither the strategy nor the caller.
type drawnApp struct {
	workload *scenario.Workload
	queue    string
	random   *rand.Rand
	tasks    int64
	size     resource.Amount
	unasked  int64
	gang     gang
	master   *core.Container // a gang's, once it has been granted
}

func newDrawnApp(workload *scenario.Workload, queue string, seed, stream uint64) *drawnApp {
	d := &drawnApp{workload: workload, queue: queue, random: rand.New(rand.NewPCG(seed, stream))}
	draws := workload.Draws
	d.tasks = drawOr(draws.Tasks, d.random.Float64(), int64(workload.Tasks))
	rank := d.random.Float64() // one for both, so that much memory goes with many vcores
	d.size = resource.Amount{Memory: drawOr(draws.Memory, rank, workload.Size.Memory), VCores: drawOr(draws.VCores, rank, workload.Size.VCores)}
	d.unasked = d.tasks
	return d
}

func drawOr(d *scenario.Distribution, rank float64, fixed int64) int64 {
	if d == nil {
		return fixed
	}
	return min(d.Whole(rank), fixed)
}

func (d *drawnApp) drawRun() time.Duration {
	if run := d.workload.Draws.Run; run != nil {
		return time.Duration(run.Whole(d.random.Float64()))
	}
	return saturate(d.random.ExpFloat64() * float64(d.workload.Run))
}

// submitDrawn is submit for an application that would stay until some time. It refuses a gang that can never be whole.
func (c *appClient) submitDrawn(a *kit.Actor, now, until time.Duration, d *drawnApp, user string, name func() string) core.AppID {
	sub := core.Submission{Queue: d.queue, User: user, Master: d.workload.Master, Gang: d.workload.Gang != nil}
	if sub.Gang {
		if limit := c.limitOnGang(now, d, nil); limit != "" {
			c.giveUp(until, d, name, limit)
			return noApp
		}
	}
	return c.submit(a, now, sub, name)
}

// pollDrawn collects, unless the application is new, and then asks. It returns how many tasks have ended for good.
// An application that arrived does not replace those.
func (c *appClient) pollDrawn(a *kit.Actor, now time.Duration, id core.AppID, d *drawnApp, isNew bool) (ended int64, err error) {
	var polled pollResult
	if !isNew {
		if polled, err = c.collect(a, now, id); err != nil {
			return 0, err
		}
	}
	if d.workload.Gang != nil {
		return c.pollGang(a, now, id, d, polled)
	}
	ended = polled.completed
	if d.workload.Arrivals == nil {
		d.unasked += ended
	}
	c.requestDrawn(d, now)
	return ended, c.ask(a, id)
}

func (c *appClient) requestDrawn(d *drawnApp, now time.Duration) {
	workload := d.workload
	r := core.Request{Count: d.unasked, Size: d.size, Priority: workload.Priority, Launch: core.Launch{Asked: now}}
	if workload.Draws.Run == nil {
		r.Launch.Run, r.Launch.Varies = workload.Run, true
		c.requestWithLocality(r, workload, d.random)
	} else {
		for range d.unasked {
			r.Count, r.Launch.Run = 1, d.drawRun()
			c.requestWithLocality(r, workload, d.random)
		}
	}
	d.unasked = 0
}
