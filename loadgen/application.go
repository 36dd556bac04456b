package loadgen

import (
	"math/rand/v2"
	"strconv"
	"time"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/plan"
	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/loadgen/scenario"
	"github.com/rmbench/rmbench/locking/kit"
)

// application is a generated one, of a workload or in a reservation. It belongs to its client's goroutine.
type application struct {
	workload          *scenario.Workload
	name, queue, user string
	reservation       plan.ID
	random            *rand.Rand
	tasks             int64
	size              resource.Amount

	id      core.AppID
	unasked int64
	gang    *gang           // nil unless its tasks start together
	master  *core.Container // a gang's, once it has been granted
}

// nthApplication deals a workload's applications over its queues, and then over its users.
func nthApplication(workload *scenario.Workload, n int) application {
	queues := len(workload.Queues)
	return application{
		workload: workload, queue: workload.Queues[n%queues], user: userName(n / queues % workload.Users),
		tasks: int64(workload.Tasks), size: workload.Size,
	}
}

func userName(n int) string { return "user" + strconv.Itoa(n) }

// draw gives it a stream of its own, so that what it asks for depends on neither the strategy nor the caller.
func (app *application) draw(seed, stream uint64) {
	w := app.workload
	app.random = rand.New(rand.NewPCG(seed, stream))
	app.tasks = drawOr(w.Draws.Tasks, app.random.Float64(), int64(w.Tasks))
	rank := app.random.Float64() // one for both, so that much memory goes with many vcores
	app.size = resource.Amount{Memory: drawOr(w.Draws.Memory, rank, w.Size.Memory), VCores: drawOr(w.Draws.VCores, rank, w.Size.VCores)}
}

func drawOr(d *scenario.Distribution, rank float64, fixed int64) int64 {
	if d == nil {
		return fixed
	}
	return min(d.Whole(rank), fixed)
}

func (app *application) drawRun() time.Duration {
	if run := app.workload.Draws.Run; run != nil {
		return time.Duration(run.Whole(app.random.Float64()))
	}
	return saturate(app.random.ExpFloat64() * float64(app.workload.Run))
}

// start submits an application that would stay until some time, unless it is a gang that can never be whole.
// One that is refused still has noApp as its id.
func (c *appClient) start(a *kit.Actor, now, until time.Duration, app *application) {
	sub := core.Submission{Queue: app.queue, User: app.user, Reservation: app.reservation, Master: app.workload.Master, Gang: app.workload.Gang != nil}
	app.unasked = app.tasks
	if sub.Gang {
		app.gang, app.master = new(gang), nil
		if limit := c.limitOnGang(now, app); limit != "" {
			c.giveUp(until, app, limit)
			return
		}
	}
	app.id = c.submit(a, now, sub, app.name)
}

// poll collects, unless the application is new, and then asks. It returns how many tasks have ended for good.
// An application that arrived does not replace those.
func (c *appClient) poll(a *kit.Actor, now time.Duration, app *application, isNew bool) (ended int64, err error) {
	var polled pollResult
	if !isNew {
		if polled, err = c.collect(a, now, app.id); err != nil {
			return 0, err
		}
	}
	if app.gang != nil {
		return c.pollGang(a, now, app, polled)
	}
	if app.workload.Arrivals == nil {
		app.unasked += polled.completed
	}
	c.requestUnasked(app, now)
	return polled.completed, c.ask(a, app.id)
}

func (c *appClient) requestUnasked(app *application, now time.Duration) {
	if app.workload.Draws.Run == nil {
		c.requestTasks(app, app.unasked, core.Launch{Asked: now, Run: app.workload.Run, Varies: true})
	} else {
		for range app.unasked {
			c.requestTasks(app, 1, core.Launch{Asked: now, Run: app.drawRun()})
		}
	}
	app.unasked = 0
}

// requestTasks makes the workload's fraction of the tasks name a host.
func (c *appClient) requestTasks(app *application, count int64, launch core.Launch) {
	workload, random := app.workload, app.random
	anywhere := core.Request{Count: count, Size: app.size, Priority: workload.Priority, Launch: launch}
	for ; count > 0 && workload.Local > 0; count-- {
		if random.Float64() < workload.Local {
			local, host := anywhere, random.IntN(len(c.ids))
			local.Count = 1
			local.Hosts = c.ids[host : host+1]
			local.Strict = random.Float64() < workload.Strict
			c.request(local)
			anywhere.Count--
		}
	}
	if anywhere.Count > 0 {
		c.request(anywhere)
	}
}
