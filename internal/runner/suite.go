package runner

import (
	"cmp"
	"time"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/loadgen/input"
	"github.com/rmbench/rmbench/loadgen/scenario"
	"github.com/rmbench/rmbench/loadgen/text"
	"github.com/rmbench/rmbench/locking"
)

// check is one load to verify.
type check struct {
	input.Options
	// adapt, if it is set, turns on something that no built-in scenario has.
	adapt func(*scenario.Scenario)
}

// suite is the built-in scenarios on small clusters, played fast enough that goroutines meet on the same objects.
var suite = []check{
	{Options: input.Options{Scenario: "preemption-storm", Nodes: 64, Speed: 40}},
	// Under -race, the one above falls too far behind to unmark or kill much.
	{Options: input.Options{Scenario: "preemption-storm", Nodes: 32, Speed: 10}},
	{Options: input.Options{Scenario: "reservation-pressure", Nodes: 96, Speed: 200}},
	{Options: input.Options{Scenario: "node-churn", Nodes: 48, Speed: 100}},
	{Options: input.Options{Scenario: "read-heavy", Nodes: 48, Speed: 100}},
	{Options: input.Options{Scenario: "steady", Nodes: 64, Speed: 400}},
	{Options: input.Options{Scenario: "burst", Nodes: 2000}},
	{Options: input.Options{Scenario: "steady", Nodes: 128, Speed: 200}, adapt: oneLimitedUser},
	{Options: input.Options{Scenario: "node-churn", Nodes: 32, Speed: 50}, adapt: searchAsynchronously},
	{Options: input.Options{Scenario: "preemption-storm", Nodes: 32, Speed: 10}, adapt: searchAsynchronously},
	{Options: input.Options{Scenario: "reservation-pressure", Nodes: 64, Speed: 200}, adapt: changeEveryMembership},
	{Options: input.Options{Scenario: "preemption-storm", Nodes: 32, Speed: 10}, adapt: wavesOfGangs},
}

func searchAsynchronously(sc *scenario.Scenario) {
	sc.Scheduler.Async = &core.Async{Threads: 2, Interval: 5 * time.Millisecond}
}

// changeEveryMembership makes submissions to different queues, nodes' comings and goings, and plan steps overlap.
// Masters have a limit, so that a change of the cluster's size also changes which applications may start.
func changeEveryMembership(sc *scenario.Scenario) {
	sc.Name += "+membership"
	sc.Callers = 4
	rate := float64(len(sc.Nodes)) / sc.Heartbeat.Seconds() / 8
	sc.Churn = scenario.Churn{Removals: rate, Resizes: rate, Downtime: sc.Heartbeat}
	eachQueue(sc.Scheduler.Queues, func(q *core.QueueConfig) { q.MasterShare = 0.02 })
	for i := range sc.Workloads {
		w := &sc.Workloads[i]
		w.Regroup(8*w.Apps, 1)
		w.Lifetime = 2 * sc.Heartbeat
	}
}

// wavesOfGangs makes preemption free room for whole gangs.
func wavesOfGangs(sc *scenario.Scenario) {
	sc.Name += "+gangs"
	for i := range sc.Workloads {
		if w := &sc.Workloads[i]; w.Every > 0 {
			w.Regroup(8*w.Apps, 1)
			w.Gang = &scenario.Gang{Timeout: 2 * sc.Heartbeat, Attempts: 3}
		}
	}
}

// oneLimitedUser gives each leaf one user, who is always at the limit. Asks are strict so that
// workers serve different applications at once: the lock of a single one would keep them apart.
func oneLimitedUser(sc *scenario.Scenario) {
	sc.Name += "+user-limit"
	eachQueue(sc.Scheduler.Queues, func(q *core.QueueConfig) { q.UserFactor = 0.5 })
	for i := range sc.Workloads {
		w := &sc.Workloads[i]
		w.Users, w.Local, w.Strict = 1, 1, 1
	}
}

func eachQueue(queues []core.QueueConfig, change func(*core.QueueConfig)) {
	for i := range queues {
		change(&queues[i])
		eachQueue(queues[i].Children, change)
	}
}

const (
	verifyWorkers = 4
	verifyWindow  = 200 * time.Millisecond
)

// checksFor returns the load that the options name, or else the suite with their other flags.
func checksFor(given input.Options) []check {
	given.Files = cmp.Or(given.Files, new(text.Files))
	given.Workers = cmp.Or(given.Workers, verifyWorkers)
	if given.Scenario != "" || given.Trace != "" {
		return []check{{Options: given}}
	}
	var checks []check
	for _, entry := range suite {
		o := given
		o.Scenario = entry.Scenario
		o.Speed = cmp.Or(o.Speed, entry.Speed)
		o.Duration = cmp.Or(o.Duration, verifyWindow)
		if o.Topology == "" {
			o.Nodes = cmp.Or(o.Nodes, entry.Nodes)
		}
		if entry.Scenario == "burst" {
			o.Duration = given.Duration
		}
		if entry.Scenario != "reservation-pressure" {
			o.Reservations = 0
		} else if o.Queues != "" {
			continue // a user's queues need not be reservable
		}
		checks = append(checks, check{o, entry.adapt})
	}
	return checks
}

// resolve gives each round the next seed and, unless one was asked for, the next preemption lane.
func (c check) resolve(round uint64) (*input.Run, error) {
	const lanes = uint64(locking.OnGoroutine) + 1
	run, err := input.Resolve(c.Options)
	if err != nil {
		return nil, err
	}
	run.Scenario.Seed += round
	if c.PreemptOn == nil {
		run.Strategy.PreemptOn = locking.Lane((uint64(run.Strategy.PreemptOn) + round%lanes) % lanes)
	}
	if c.adapt != nil {
		c.adapt(run.Scenario)
	}
	return run, needScheduler(run, "verify")
}
