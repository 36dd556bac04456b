package scenario

import (
	"cmp"
	"time"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/resource"
)

// Draws are the distributions of a workload, each nil where the file has a plain value.
// An application draws its Tasks, Memory and VCores once, and a Run for each task.
type Draws struct {
	Tasks, Memory, VCores, Run *Distribution
}

// Arrivals starts applications at random, Rate a second. Each ends when its tasks have run.
type Arrivals struct {
	Rate float64
	// Backlog is the number of unfinished tasks from which further applications are turned away.
	Backlog int
	Bursts  Bursts
	Daily   Daily
}

// Daily makes a rate follow a cosine that peaks at time At. The zero value is none.
type Daily struct {
	At, Period time.Duration
	// Swing is the fraction by which the peak is above the mean, and the trough below it.
	Swing float64
}

// Gang makes an application's tasks start together, when all have been granted.
type Gang struct {
	// Timeout is how long a part of them is kept, and Attempts how often that is tried.
	Timeout  time.Duration
	Attempts int
}

// IsPlain reports whether all the applications are alike, and only replace the tasks that end.
func (w *Workload) IsPlain() bool { return w.Draws == Draws{} && w.Arrivals == nil && w.Gang == nil }

func (sc *Scenario) readWorkload(v value, defaultName string, tree queueTree) Workload {
	s := v.section("name", "queues", "apps", "users", "tasks", "memory", "vcores", "master",
		"priority", "run", "lifetime", "every", "stagger", "local", "strict", "arrivals", "gang")
	w := Workload{
		Name:     s.get("name").name(defaultName),
		Queues:   tree.leaves(s.get("queues"), false),
		Users:    s.get("users").integer(1, 1, MaxCount),
		Master:   readMaster(s.get("master")),
		Priority: s.get("priority").integer(0, 0, core.MaxPriority),
		Every:    s.get("every").duration(0, MinPeriod),
		Stagger:  s.get("stagger").flag(false),
		Local:    s.get("local").fraction(0),
		Strict:   s.get("strict").fraction(0),
		Arrivals: readArrivals(s.get("arrivals")),
		Gang:     sc.readGang(s.get("gang")),
	}
	w.readTasks(s)
	w.Apps = s.get("apps").integer(len(w.Queues), 1, MaxCount)
	w.Lifetime = s.get("lifetime").duration(cmp.Or(w.Every, MaxTime), MinPeriod)
	if w.Stagger && w.Every == 0 {
		s.get("stagger").fail("it spreads waves over their period, so it needs every")
	}
	for _, key := range []string{"apps", "every"} {
		if w.Arrivals != nil && s.get(key).present() {
			s.get(key).fail("it does not go with arrivals, whose rate says when applications start")
		}
	}
	return w
}

func (w *Workload) readTasks(s section) {
	var tasks, memory, cores, run float64
	tasks, w.Draws.Tasks = taskCount.readDrawn(s.need("tasks"))
	memory, w.Draws.Memory = mebibytes.readDrawn(s.need("memory"))
	cores, w.Draws.VCores = vcores.readDrawn(s.get("vcores"))
	run, w.Draws.Run = taskTime.readDrawn(s.need("run"))
	w.Tasks, w.Size, w.Run = int(tasks), resource.Amount{Memory: int64(memory), VCores: int64(cores)}, time.Duration(run)
}

func readArrivals(v value) *Arrivals {
	if !v.present() {
		return nil
	}
	const defaultBacklog = 50_000
	s := v.section("rate", "backlog", "bursts", "daily")
	a := &Arrivals{Rate: s.need("rate").number(1, minRate, MaxRate), Backlog: s.get("backlog").integer(defaultBacklog, 1, MaxCount)}
	a.Bursts = readBursts(s.get("bursts"))
	if v := s.get("daily"); v.present() {
		s := v.section("peak-to-trough", "at", "period")
		ratio := s.need("peak-to-trough").number(1, 1, maxFactor)
		a.Daily = Daily{At: s.get("at").duration(0, 0), Period: s.get("period").duration(24*time.Hour, MinPeriod), Swing: (ratio - 1) / (ratio + 1)}
	}
	return a
}

func (sc *Scenario) readGang(v value) *Gang {
	const defaultAttempts, maxAttempts = 5, 20
	s, on := v.switched("timeout", "attempts")
	if !on {
		return nil
	}
	timeout := min(10*max(sc.Heartbeat, sc.Poll), MaxTime)
	return &Gang{s.get("timeout").duration(timeout, MinPeriod), s.get("attempts").integer(defaultAttempts, 1, maxAttempts)}
}

// peakRate is the most applications that arrive in a second, on average.
func (a *Arrivals) peakRate() float64 { return a.Rate * max(1, a.Bursts.Factor) * (1 + a.Daily.Swing) }

// within bounds how many applications can be expected in any stretch of this length.
func (a *Arrivals) within(length time.Duration) float64 {
	return a.Rate * (1 + a.Daily.Swing) * a.Bursts.weigh(length)
}

// mostAtOnce bounds the applications and their tasks.
func (w *Workload) mostAtOnce() (apps, tasks float64) {
	if w.Arrivals != nil {
		// The last that is let in may be the largest.
		return float64(w.Arrivals.Backlog), float64(w.Arrivals.Backlog - 1 + w.Tasks)
	}
	apps = float64(w.Apps)
	if w.Every > 0 {
		apps *= float64((w.Lifetime + w.Every - 1) / w.Every)
	}
	return apps, apps * float64(w.Tasks)
}

// shortestPeriod is the least of its times that repeat. A drawn running time counts by its largest
// value, so that a high speed is not refused for the few tasks that are very short.
func (w *Workload) shortestPeriod() time.Duration {
	shortest := min(w.Run, w.Lifetime, cmp.Or(w.Every, w.Run))
	if w.Gang != nil {
		shortest = min(shortest, w.Gang.Timeout)
	}
	if a := w.Arrivals; a != nil {
		shortest = min(shortest, cmp.Or(a.Bursts.Length, shortest), cmp.Or(a.Daily.Period, shortest))
	}
	return shortest
}
