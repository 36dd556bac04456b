// Package loadgen is the world around the scheduler: simulated nodes,
// applications, readers and reservation clients, on a seeded open-loop schedule.
//
// Package input reads the description of a load, and a [World] acts it out. Every due
// time is worked out when it is reached, so memory does not grow with a run's length.
package loadgen

import (
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sys/cpu"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/dispatch"
	"github.com/rmbench/rmbench/loadgen/scenario"
	"github.com/rmbench/rmbench/locking/kit"
)

// World is one scenario being acted out. It is a [dispatch.Load]. Its time includes the warm-up.
type World struct {
	// Fixed by NewWorld.
	sc        *scenario.Scenario
	scheduler Scheduler
	ids       []core.NodeID // ids[i] is i, so that an ask for one host allocates nothing
	clients   []dispatch.Client
	journal   *Journal // nil unless there is one

	order []core.NodeID // of heartbeats
	turns []int32       // each node's place in that order

	nodes []node // in order of heartbeat, so that a round reads memory in sequence; each says what guards it
	built int    // pieces; done with before any goroutine shares the world

	// The dispatcher's, kept off the cache lines that the workers read.
	_          cpu.CacheLinePad
	heartbeats roundRobin
	churn      churn
	changes    int64 // node events other than heartbeats
	_          cpu.CacheLinePad

	// These are nil where the scenario has none.
	reservationClient *reservationClient
	jobs              *jobs
	burst             *burst
	backlogs          []*backlog // of the workloads that arrive

	// What the clients have seen, to explain an invalid run. Any of them may write these.
	gangs              gangCounts
	marked             atomic.Bool
	refusal, rejection atomic.Pointer[string] // the latest of a submission, and of a booking
	admitted, rejected atomic.Int64           // bookings, since the start
}

// NewWorld prepares a scenario for a scheduler. The journal, which may be nil, learns the applications' names.
func NewWorld(sc *scenario.Scenario, scheduler Scheduler, journal *Journal) *World {
	w := &World{
		sc: sc, scheduler: scheduler, journal: journal,
		ids: make([]core.NodeID, len(sc.Nodes)), nodes: make([]node, len(sc.Nodes)),
		heartbeats: newRoundRobin(sc.Heartbeat, len(sc.Nodes)),
	}
	w.addNodes()
	w.churn = newChurn(w)
	if len(sc.Events) > 0 {
		w.clients = append(w.clients, newScript(w))
	}
	if len(sc.Jobs) > 0 {
		w.jobs = newJobs(w)
		w.clients = append(w.clients, w.jobs)
	}
	if sc.Burst != nil {
		w.addBurst()
	}
	if sc.Reservations != nil {
		w.reservationClient = newReservationClient(w)
		w.clients = append(w.clients, w.reservationClient)
	}
	w.backlogs = newBacklogs(sc)
	w.addWorkloadClients()
	w.addReaders()
	return w
}

func (w *World) addNodes() {
	// Room for a node's usual tasks is made now, so that the harness adds no allocation to a grant.
	const usualTasks, usualEnds = 16, 4
	tasks := make([]task, usualTasks*len(w.nodes))
	ends := make([]*core.Container, 2*usualEnds*len(w.nodes))
	for i := range w.ids {
		w.ids[i] = core.NodeID(i)
	}
	w.order = w.heartbeatOrder()
	w.turns = make([]int32, len(w.nodes))
	for turn, id := range w.order {
		n := &w.nodes[turn]
		n.running, tasks = tasks[:0:usualTasks], tasks[usualTasks:]
		n.finished = ends[:0:usualEnds]
		n.reporting = ends[usualEnds : usualEnds : 2*usualEnds]
		ends = ends[2*usualEnds:]
		n.up, w.turns[id] = !w.sc.Nodes[id].Absent, int32(turn)
	}
}

func (w *World) isGenerated() bool { return len(w.sc.Workloads) > 0 || w.sc.Reservations != nil }

// heartbeatOrder is shuffled under generated load, since real nodes' phases are random. A script's reader expects node0 first.
func (w *World) heartbeatOrder() []core.NodeID {
	if !w.isGenerated() {
		return w.ids
	}
	order := slices.Clone(w.ids)
	w.random(heartbeatStream).Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	return order
}

// Each user of chance has a stream of its own, so that goroutines share none. Clients take theirs by index.
const (
	heartbeatStream = 1<<32 + iota
	churnStream
	lifetimeStream
	drawStream
	arrivalStreams // two for each workload, from here on
)

func (w *World) random(stream uint64) *rand.Rand { return rand.New(rand.NewPCG(w.sc.Seed, stream)) }

// Racks returns the rack of each of a scenario's nodes.
func Racks(sc *scenario.Scenario) []core.RackID {
	named, racks := map[string]core.RackID{}, make([]core.RackID, len(sc.Nodes))
	for i, n := range sc.Nodes {
		if _, known := named[n.Rack]; !known {
			named[n.Rack] = core.RackID(len(named))
		}
		racks[i] = named[n.Rack]
	}
	return racks
}

// Build joins the next node or, after those, books the next reservation that is in force from the beginning.
func (w *World) Build(a *kit.Actor) bool {
	switch i, nodes := w.built, w.sc.Nodes; {
	case i < len(nodes):
		if !nodes[i].Absent {
			w.scheduler.Join(a, core.NodeID(i), nodes[i].Capacity)
		}
	case w.reservationClient != nil && i-len(nodes) < w.sc.Reservations.Active:
		w.reservationClient.book(a, 0, i-len(nodes))
	default:
		return false
	}
	w.built++
	return true
}

// Clients returns the callers.
func (w *World) Clients() []dispatch.Client { return w.clients }

// OpenWindow is called between the warm-up and a run in real time.
func (w *World) OpenWindow() {
	w.changes = 0
	for _, b := range w.backlogs {
		b.turnedAway.Store(0)
	}
	if w.burst != nil {
		w.burst.closeLoop()
	}
}

// End is when the window closes, unless the load is done sooner.
func (w *World) End() time.Duration {
	if w.sc.Duration == 0 {
		return dispatch.Never
	}
	return w.sc.Opens() + w.sc.Duration
}
