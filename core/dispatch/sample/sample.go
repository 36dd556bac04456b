// Package sample is what one run measured, as plain data, and its names for people and for benchmark lines.
// Every layer above the core may use it.
package sample

import (
	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
)

// NoScheduler stands for the strategy in a run of the harness alone: the noise floor.
const NoScheduler = "no-scheduler"

// Sample is one measured run that passed its audit. Times are in seconds.
// A result folder and `run --format json` lay out its lags in a way of their own, which package folder has.
type Sample struct {
	Scenario string  `json:"scenario"`
	Strategy string  `json:"strategy"`
	Verdict  Verdict `json:"verdict"`
	// Why is the reason for the verdict. It is zero if the run was sustained, and in an older folder.
	Why Why `json:"why,omitzero"`
	// Reason is Why as a sentence, for printing.
	Reason string `json:"reason,omitempty"`
	// Behind is the station that an overloaded run fell behind in. It is empty if skipped rounds or late plan steps were the cause.
	Behind Station `json:"behind,omitempty"`
	// Late marks a sustained run whose p99-worst-sec is above MaxLag or, if the scenario gives none, [LateAfter].
	// A closed loop is late only by its own MaxLag.
	Late   bool    `json:"late,omitempty"`
	MaxLag float64 `json:"maxLag,omitempty"`
	// Cap names the bound on each heartbeat's grants, if that set the pace of a sustained run.
	Cap string `json:"cap,omitempty"`
	// HarnessBound says that the load generator, not the scheduler, was what fell behind or fell short.
	HarnessBound bool             `json:"harnessBound,omitempty"`
	Metrics      map[Unit]float64 `json:"metrics"`
	// Events is how many events each p99 is of. An older folder has none.
	Events map[Unit]int64 `json:"events,omitempty"`

	Nodes        int     `json:"nodes"`
	Reservations int     `json:"reservations"`
	Workers      int     `json:"workers"`
	Procs        int     `json:"gomaxprocs"`
	Seed         uint64  `json:"seed"`
	Duration     float64 `json:"duration"`
	PreemptOn    string  `json:"preemptOn"`
	// PlanStep is the time that a plan allows a reservation to take effect in, or zero without a plan.
	PlanStep float64 `json:"planStep,omitempty"`
	// Stretch places the window in the scenario.
	Stretch
	// ClosedLoop says that load was offered as fast as it was taken, so that grants/s is the measure, not lag.
	ClosedLoop bool `json:"closedLoop,omitempty"`
	// Bursts is how many times a closed loop was played. Duration and the counts are those of the mean burst.
	Bursts int `json:"bursts,omitempty"`
	// Costs are the CPU part of CostModel's costs, by operation.
	Costs     map[string]float64 `json:"costs,omitempty"`
	CostModel *CostModel         `json:"costModel,omitempty"`
	// ForecastCores is zero for a measurement. LockModels say how a forecast treated each kind of lock.
	ForecastCores int      `json:"forecastCores,omitempty"`
	LockModels    []string `json:"lockModels,omitempty"`
	// OwnLocks are the types of a user's locks that a forecast could not run. It is then invalid, and has no figures.
	OwnLocks []string `json:"ownLocks,omitempty"`
	Offered  Offered  `json:"offered,omitzero"`
	// Adapted says how the load was changed to suit Hadoop's files.
	Adapted string `json:"adapted,omitempty"`
	// Rejection is the latest rejection of a reservation, with its reason.
	Rejection string `json:"rejection,omitempty"`
	// NoKill is why a run with preemption preempted nothing in its window.
	NoKill string `json:"noKill,omitempty"`

	// Lags has each station at which any work waited.
	Lags map[Station]Lag `json:"lags,omitempty"`
	// Rounds are the times of the preemption rounds that sent events.
	Rounds []float64  `json:"rounds,omitempty"`
	Locks  []LockStat `json:"locks,omitempty"`
	// Usage follows the leaves with the largest guarantees.
	Usage []Usage `json:"usage,omitempty"`
	// Allocated is what the process allocated in a measured window. It is for go test -benchmem, and is not stored.
	Allocated Allocated `json:"-"`
}

// Allocated is memory from the heap.
type Allocated struct{ Objects, Bytes uint64 }

// Offered is what came due in the window, each second, whether or not it was handled.
type Offered struct {
	NodeEvents float64 `json:"nodeEvents"`
	// Calls are applications' polls, and bookings.
	Calls   float64 `json:"calls"`
	Reports float64 `json:"reports"`
	// Orders are the marks, unmarks and kills that the scheduler itself sent.
	Orders float64 `json:"orders"`
}

// Usage is how much one of the scheduler's leaf queues used, over the window.
type Usage struct {
	Queue  string       `json:"queue"`
	Points []UsagePoint `json:"points"`
}

// UsagePoint has dominant shares of the cluster, from 0 to 1, and the containers preempted since the point before.
type UsagePoint struct {
	At        float64 `json:"at"`
	Used      float64 `json:"used"`
	Guarantee float64 `json:"guarantee"`
	Preempted int64   `json:"preempted,omitempty"`
}

// Quantile is a point of a station's lag distribution.
type Quantile struct {
	Percentile float64 `json:"percentile"`
	Lag        float64 `json:"lag"`
}

// Slice is the worst of a station in the stretch of the window that starts At.
type Slice struct {
	At      float64 `json:"at"`
	Lag     float64 `json:"lag"`
	Backlog int     `json:"backlog"`
}

// Blame is the summed lag of a station's events, and its parts, largest first.
type Blame struct {
	Total float64 `json:"total"`
	Parts []Part  `json:"parts,omitempty"`
}

// Activity is what a station's goroutine was doing while events waited.
type Activity string

// The activities.
const (
	Handling   Activity = "handling"    // working on an event of Op
	Waiting    Activity = "waiting"     // in Op, for a lock of Class that HolderOp held on HolderRole
	NotRunning Activity = "not-running" // Go's scheduler, the collector or the OS had it
	Upstream   Activity = "upstream"    // the event was still in the central dispatcher
)

// Route is the Op of a dispatcher that only passes a preemption order on to its lane.
const Route = "route"

// Cause is one reason for lag. Its names, but for Route, are those of package locking.
type Cause struct {
	Activity   Activity `json:"activity"`
	Op         string   `json:"op,omitempty"`
	Class      string   `json:"class,omitempty"`
	HolderOp   string   `json:"holderOp,omitempty"`
	HolderRole string   `json:"holderRole,omitempty"`
}

// Part is the lag that one cause accounts for.
type Part struct {
	Cause
	Lag float64 `json:"lag"`
}

// LockStat is the use of one class of lock by one operation.
type LockStat struct {
	Class        string  `json:"class"`
	Op           string  `json:"op"`
	Acquisitions int64   `json:"acquisitions"`
	Contended    int64   `json:"contended"`
	Wait         float64 `json:"wait"`
	Hold         float64 `json:"hold"`
	// SharedHold is the part of Hold in which other readers could hold the lock too.
	SharedHold float64 `json:"sharedHold,omitempty"`

	// The rest is for the lock profile, and is not stored. Package kit's Usage describes it.
	Shared     bool                           `json:"-"`
	Steps      int64                          `json:"-"`
	Operations int64                          `json:"-"`
	NestedWait float64                        `json:"-"`
	WaitedFor  [locking.OpCount + 1]kit.Waits `json:"-"`
}
