package loadgen

import (
	"encoding/json"
	"io"
	"time"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/plan"
	"github.com/rmbench/rmbench/loadgen/scenario"
)

// Journal writes what the scheduler decides, one JSON object a line. It is for one goroutine.
type Journal struct {
	sc      *scenario.Scenario
	now     func() time.Duration
	encoder *json.Encoder
	err     error // the first

	apps   map[core.AppID]string
	serial int // of the latest application that a slot has named
	line   line
}

type line struct {
	T           float64              `json:"t"`
	Event       string               `json:"event"`
	Container   core.ContainerID     `json:"container,omitempty"`
	App         string               `json:"app,omitempty"`
	Queue       string               `json:"queue,omitempty"`
	Node        string               `json:"node,omitempty"`
	Reservation plan.ID              `json:"reservation,omitempty"`
	Reason      string               `json:"reason,omitempty"`
	Queues      map[string]leafTotal `json:"queues,omitempty"`
}

type leafTotal struct {
	Running   int64 `json:"running"`
	Pending   int64 `json:"pending"`
	Holds     int64 `json:"holds"`
	Preempted int64 `json:"preempted"`
}

// NewJournal returns a journal that dates its lines by now.
func NewJournal(sc *scenario.Scenario, w io.Writer, now func() time.Duration) *Journal {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return &Journal{sc: sc, now: now, encoder: encoder, apps: map[core.AppID]string{}}
}

var placementEvents = map[core.EventKind]string{
	core.Granted: "grant", core.Completed: "complete", core.Released: "complete", core.Marked: "mark",
	core.Unmarked: "unmark", core.Killed: "kill", core.Lost: "lost", core.Held: "hold", core.Unheld: "unhold",
}

var bookingEvents = map[core.EventKind]string{core.Admitted: "admit", core.Rejected: "reject", core.Dropped: "reject", core.Expired: "expire"}

// Observe is for [core.Hooks].
func (j *Journal) Observe(e core.Event) {
	if e.Kind == core.Finished {
		delete(j.apps, e.App)
	}
	l := line{Event: bookingEvents[e.Kind], Queue: e.Queue, Reservation: e.Reservation, Reason: e.Reason}
	if name, ok := placementEvents[e.Kind]; ok {
		l.Event, l.Container, l.App, l.Node = name, e.Container, j.apps[e.App], j.sc.Nodes[e.Node].Name
	}
	if l.Event != "" {
		j.write(l)
	}
}

// refuse records an application that will not run. The journal may be nil.
func (j *Journal) refuse(app, queue, reason string) {
	if j != nil {
		j.write(line{Event: "refuse", App: app, Queue: queue, Reason: reason})
	}
}

// Summarize writes the last line.
func (j *Journal) Summarize(totals core.Totals) {
	leaves := map[string]leafTotal{}
	for _, leaf := range j.sc.Leaves() {
		leaves[leaf.Path] = leafTotal{}
	}
	for _, q := range totals.Queues {
		if _, isLeaf := leaves[q.Queue]; isLeaf {
			leaves[q.Queue] = leafTotal{q.Running, q.Pending, q.Holds, q.Preempted}
		}
	}
	j.write(line{Event: "summary", Queues: leaves})
}

// Err is the first error in writing.
func (j *Journal) Err() error { return j.err }

// write dates the warm-up as zero, and rounds to microseconds so that times print short.
func (j *Journal) write(l line) {
	if j.err == nil {
		j.line = l
		j.line.T = float64(max(j.now()-j.sc.Warmup, 0).Round(time.Microsecond).Microseconds()) / 1e6
		j.err = j.encoder.Encode(&j.line)
	}
}
