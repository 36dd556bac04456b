// Package scenario describes a cluster, its queues and the load on it, and
// reads that description from a scenario file.
package scenario

import (
	"time"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/cost"
	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/core/plan"
	"github.com/rmbench/rmbench/core/resource"
)

// Scenario is a validated description with every default filled in.
// Queues are named by full path, and nodes by their index in Nodes.
type Scenario struct {
	Name, Description string
	Seed              uint64
	// Warmup is played in virtual time, to fill the cluster before time zero.
	Warmup time.Duration
	// LeadIn is played in virtual time too, but from time zero on, and so with preemption, waves and events.
	LeadIn time.Duration
	// Duration is the measured window. Zero runs until the jobs have ended.
	Duration time.Duration
	// FixedRounds keeps preemption rounds on whole intervals from time zero, for a window that was placed to hold one.
	FixedRounds bool
	// Heartbeat is the time between a node's reports, and Poll between an application's calls.
	Heartbeat, Poll time.Duration
	Nodes           []Node
	Scheduler       core.Config
	// Callers is how many goroutines share the generated applications.
	Callers int
	// Workers is the number of scheduler workers, or zero if the file does not say.
	Workers int
	// Strategies are those that a study takes by default, or none if the file does not say.
	Strategies []string
	// Measure is the metric that decides a comparison, or empty.
	Measure sample.Unit
	// MaxLag is the p99 above which a run is late, or zero if the file does not say.
	MaxLag time.Duration
	// CostModel gives operations their weight.
	CostModel cost.Model
	// Expects is what must happen for a run to be valid.
	Expects Expectations

	// Events are in order of time, and of the file among equals.
	Events []Event
	// Jobs come from a trace, in order of Start.
	Jobs []Job

	Workloads    []Workload
	Reservations *Reservations
	Readers      Readers
	Churn        Churn
	Burst        *Burst
}

// Opens is when the measured window opens, counted from the start of the warm-up.
func (sc *Scenario) Opens() time.Duration { return sc.Warmup + sc.LeadIn }

// Cycle is the longest period of the generated load: its waves, its bursts or its day. It is zero for steady load.
func (sc *Scenario) Cycle() (cycle time.Duration) {
	for i := range sc.Workloads {
		w := &sc.Workloads[i]
		cycle = max(cycle, w.Every)
		if a := w.Arrivals; a != nil {
			cycle = max(cycle, a.Bursts.Every, a.Daily.Period)
		}
	}
	if r := sc.Reservations; r != nil {
		cycle = max(cycle, r.Bursts.Every)
	}
	return cycle
}

// longestWhole bounds the window that a forecast takes unasked.
const longestWhole = 30 * time.Minute

// WholeWindow holds the whole cycle, unless that would take too long even to forecast.
func (sc *Scenario) WholeWindow() time.Duration { return min(sc.Cycle(), longestWhole) }

// Counted leaves out vcores where they do not count.
func (sc *Scenario) Counted(a resource.Amount) resource.Amount {
	if sc.Scheduler.MemoryOnly {
		a.VCores = 0
	}
	return a
}

// Node is one machine.
type Node struct {
	Name, Rack string
	Capacity   resource.Amount
	// Absent keeps it out of the cluster until a Join event.
	Absent bool
}

// Expectations is what a scenario exists to exercise.
type Expectations struct {
	Grants, Preemptions, Reservations, Reads, Churn bool
}

// Workload is a population of generated applications. Each keeps Tasks
// containers running or asked for, until its Lifetime ends and another starts.
type Workload struct {
	Name string
	// Queues are leaves. Applications are dealt over them in turn.
	Queues             []string
	Apps, Users, Tasks int
	Size               resource.Amount
	// Master is zero when the applications have none.
	Master   resource.Amount
	Priority int
	// Run is a container's mean running time.
	Run      time.Duration
	Lifetime time.Duration
	// Every, when not zero, starts all the applications together this often, from time zero.
	Every time.Duration
	// Stagger gives each of Queues its own wave, and spreads those evenly over Every.
	Stagger bool
	// Local is the fraction of asks that name a host, and Strict the fraction of those that insist.
	Local, Strict float64

	// Where Draws has a distribution, Tasks, Size and Run hold its largest value.
	Draws Draws
	// Arrivals, when not nil, takes the place of Apps and Every.
	Arrivals *Arrivals
	// Gang is nil when each task starts as it is granted.
	Gang *Gang
}

// Reservations keeps Active reservations in force, each with an application.
type Reservations struct {
	// Queues are reservable leaves. Reservations are dealt over them in turn.
	Queues        []string
	Active, Users int
	// Growth is the power of the cluster's size that Active follows.
	Growth float64
	// Share is the fraction of the plans' capacity that they book between them, in containers of Size.
	Share    float64
	Size     resource.Amount
	Duration time.Duration
	// Bursts book further ones of the same size, which are in force on top of Active.
	Bursts Bursts
}

// Readers ask for reports at these rates a second.
type Readers struct {
	// QueueReports list a leaf's applications. QueueSummaries give only its totals.
	QueueReports, QueueSummaries, ClusterReports float64
	// Goroutines share each of the rates.
	Goroutines int
	// Growth is the power of the cluster's size that the rates follow.
	Growth float64
}

// Rate is the total of the rates.
func (r Readers) Rate() float64 { return r.QueueReports + r.QueueSummaries + r.ClusterReports }

// Churn removes and shrinks nodes at these rates a second, and restores each after Downtime.
type Churn struct {
	Removals, Resizes float64
	Downtime          time.Duration
}

// Rate is the total of the rates.
func (c Churn) Rate() float64 { return c.Removals + c.Resizes }

// Burst is closed-loop load: Apps applications, dealt over Queues, submit
// AsksPerNode asks for each node at once, and nodes are offered as fast as they are taken.
type Burst struct {
	Queues            []string
	Apps, AsksPerNode int
	Size              resource.Amount
	// Merged makes an application's asks one request with a count. Otherwise each is a request of its own.
	Merged bool
	// KeepsPoll says that the file gave cluster.poll, which then holds in the closed loop too.
	KeepsPoll bool
	// Callers share the applications. There is one, unless the file gave cluster.callers.
	Callers int
}

// Job is one application of a trace. Each phase starts when the one before has ended.
type Job struct {
	Name, Queue, User string
	Start             time.Duration
	Master            resource.Amount
	Phases            [][]Task
	// Lifetime, when not zero, ends the job this long after Start. Until then a task that ends is asked for again.
	Lifetime time.Duration
	// Reservation, when not nil, is booked at Start. If it is rejected, the job runs without it.
	Reservation *plan.Definition
}

// Task is Count like containers.
type Task struct {
	Count    int64
	Size     resource.Amount
	Priority int
	// Run is how long each container runs, and Delay how long after its phase starts it is asked for.
	Run, Delay time.Duration
	Hosts      []core.NodeID
	Strict     bool
}

// EventKind is what a scripted event does.
type EventKind uint8

// The scripted events, and the fields of [Event] that each uses.
const (
	Submit    EventKind = iota // App, Queue, User, Amount (the master, or zero), Reservation.ID (or empty)
	Ask                        // App, Task
	Withdraw                   // App
	Release                    // App, Task.Count: gives back its newest containers
	Finish                     // App
	Reserve                    // Queue, Reservation
	Rebook                     // Queue, Reservation: replaces an admitted definition
	Unreserve                  // Queue, Reservation.ID
	Resize                     // Node, Amount, Grace
	Remove                     // Node
	Join                       // Node, Amount
)

// Event is one line of a script.
type Event struct {
	At               time.Duration
	Kind             EventKind
	App, Queue, User string
	Node             core.NodeID
	Amount           resource.Amount
	Grace            time.Duration
	Task             Task
	Reservation      plan.Definition
}
