// Package cost gives the scheduler's operations a weight: how long each takes, and in which lock.
// The core says when a cost falls due, package locking when it is paid, and the runner how.
package cost

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rmbench/rmbench/locking"
)

// Point is where a cost falls due: a [locking.Op], or one of the steps below, which are parts of operations.
type Point uint8

// The steps.
const (
	Propose  = Point(locking.OpAudit) + iota // one search for an ask
	Grant                                    // one container placed
	Complete                                 // one container that ends other than by a kill
	Points
)

var stepNames = []string{"propose", "grant", "complete"}

func (p Point) String() string {
	if p >= Propose {
		return stepNames[p-Propose]
	}
	return locking.Op(p).String()
}

// Names lists the points in order.
func Names() []string {
	var names []string
	for p := range Points {
		names = append(names, p.String())
	}
	return names
}

// Parse returns the point with this name.
func Parse(name string) (Point, error) {
	if i := slices.Index(Names(), strings.ToLower(strings.TrimSpace(name))); i >= 0 {
		return Point(i), nil
	}
	return 0, fmt.Errorf("unknown operation %q; the known ones are %s", name, strings.Join(Names(), ", "))
}

const (
	scheduler, membership, plan = locking.Scheduler, locking.Membership, locking.Plan
	app, node, queue, marks     = locking.Application, locking.Node, locking.Queue, locking.Marks
)

// classes are the locks that each point requests. The first is where its cost is paid by default.
var classes = [Points][]locking.Class{
	locking.OpHeartbeat:     {node, scheduler, app, queue},
	locking.OpJoin:          {node, scheduler, membership, queue},
	locking.OpRemove:        {node, scheduler, membership, app, queue},
	locking.OpResize:        {node, scheduler, membership, queue},
	locking.OpSubmit:        {app, scheduler, membership, plan, queue},
	locking.OpAsk:           {app, scheduler, queue},
	locking.OpWithdraw:      {app, scheduler, queue},
	locking.OpRelease:       {app, scheduler, node, queue},
	locking.OpCollect:       {app, scheduler},
	locking.OpFinish:        {app, scheduler, membership, node, queue},
	locking.OpScan:          {scheduler, app, node, queue, marks},
	locking.OpMark:          {node, scheduler, app, marks},
	locking.OpUnmark:        {node, scheduler, app, marks},
	locking.OpKill:          {node, scheduler, app, queue, marks},
	locking.OpReserve:       {plan, scheduler},
	locking.OpPlanStep:      {plan, scheduler, membership, queue},
	locking.OpQueueReport:   {scheduler, app, queue},
	locking.OpClusterReport: {scheduler, queue},
	Propose:                 {queue, scheduler, app},
	Grant:                   {queue, scheduler, app, node},
	Complete:                {queue, scheduler, app, node},
}

// Classes lists where the point's cost may be paid, the default first.
func (p Point) Classes() []locking.Class { return append(slices.Clone(classes[p]), locking.NoLock) }

// Cost is the weight of one point.
type Cost struct {
	// CPU needs a core. Block does not. Each is more CPU, for every object visited.
	CPU, Block, Each time.Duration
	Under            locking.Class
}

// IsZero reports whether there is nothing to pay.
func (c Cost) IsZero() bool { return c.CPU == 0 && c.Block == 0 && c.Each == 0 }

// Table has the cost of every point.
type Table [Points]Cost

// Set replaces one cost's CPU. A cost that is new goes under its default lock.
func (t *Table) Set(p Point, cpu time.Duration) {
	if t[p].IsZero() {
		t[p].Under = classes[p][0]
	}
	t[p].CPU = cpu
}

// IsZero reports whether every operation is free.
func (t *Table) IsZero() bool {
	return !slices.ContainsFunc(t[:], func(c Cost) bool { return !c.IsZero() })
}

// Model is a table of costs, and where they came from.
type Model struct {
	Name, Description string
	Source            Source
	Table             Table
	// Asleep makes a measured run pay CPU costs off the core, in place of cores that the machine lacks.
	Asleep bool
	// WakeUp and LockTransfer replace a forecast's own figures, where they are not nil.
	WakeUp, LockTransfer *time.Duration
}

// Amend notes that something has changed some of the costs, which are then no longer what was measured or fitted.
func (m *Model) Amend(by string) {
	if m.Name == "" || m.Name == by {
		m.Name = by
	} else {
		m.Name += ", changed by " + by
	}
	m.Source = Declared
}

// Source is how a model's figures were found.
type Source string

// The sources.
const (
	Declared  Source = "declared" // the user did not say
	Measured  Source = "measured"
	Published Source = "published"
	Fitted    Source = "fitted"
)
