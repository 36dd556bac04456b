// Package operation repeats single operations of the scheduler on a cluster that they leave as they found it.
// There is no dispatcher, no meter and no declared cost, so what they take is the core's code and the strategy's locks.
// Package benchtest times them.
package operation

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"time"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/plan"
	"github.com/rmbench/rmbench/core/preempt"
	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
)

// A larger cluster has more tenants, each of the same size. So a report is as long at every size.
const (
	slotsPerNode   = 10
	bookedPerNode  = 3 // of the 4 that the plan has; the last is left for admissions
	nodesPerRack   = 40
	nodesPerTenant = 135
	appsPerTenant  = 10
	// endless is more containers than any benchmark takes from one application.
	endless = 1 << 30
)

const (
	bookedQueue = "root.booked"
	idleQueue   = "root.idle" // the tenants borrow its guarantee
)

var (
	slot   = resource.Amount{Memory: 1024, VCores: 1}
	plenty = []core.Request{{Count: endless, Size: slot}}
	// hadoopsPolicy is its default.
	hadoopsPolicy = preempt.Policy{Interval: 3 * time.Second, KillAfter: 15 * time.Second, PerRound: 0.1, DeadZone: 0.1, Damping: 0.2}
)

// Size is that of a cluster.
type Size struct{ Nodes, Reservations int }

// Cluster is full. Reservations run in part of it, and the tenants' applications take the rest and always ask for more.
type Cluster struct {
	// Fixed by NewCluster.
	size      Size
	operation Operation
	scheduler *core.Scheduler
	kit       *kit.Kit
	now       func() time.Duration
	tenants   []string

	nodes []node // in order of heartbeat; each belongs to one Caller at a time
}

// node has the tenants' containers on it, oldest first.
type node struct {
	id      core.NodeID
	count   int32
	running [slotsPerNode]*core.Container
}

// NewCluster builds a cluster for one operation. Only the age of a shared report follows the clock of the hooks.
func NewCluster(operation Operation, strategy locking.Strategy, size Size, hooks core.Hooks) (*Cluster, error) {
	if most := bookedPerNode * size.Nodes; size.Reservations > most {
		return nil, fmt.Errorf("%d nodes have room for %d reservations, and not for %d", size.Nodes, most, size.Reservations)
	}
	c := &Cluster{size: size, operation: operation, kit: kit.New(strategy, kit.Instruments{}), now: hooks.Now}
	racks := make([]core.RackID, size.Nodes)
	for id := range racks {
		racks[id] = core.RackID(id / nodesPerRack)
	}
	c.scheduler = core.New(c.configure(), racks, c.kit, hooks)
	a := c.kit.NewActor(kit.RoleSetup)
	// Real nodes report in no order, which costs a large cluster its cache misses.
	for _, id := range rand.New(rand.NewPCG(1, 1)).Perm(size.Nodes) {
		c.scheduler.Join(a, core.NodeID(id), slot.Times(slotsPerNode))
		c.nodes = append(c.nodes, node{id: core.NodeID(id)})
	}
	if err := c.addReservations(a); err != nil {
		return nil, err
	}
	if err := c.addTenants(a); err != nil {
		return nil, err
	}
	if operation.starves {
		return c, c.submit(a, core.Submission{ID: -1, Queue: idleQueue}, plenty)
	}
	return c, nil
}

func (c *Cluster) configure() core.Config {
	tenants := make([]core.QueueConfig, max(c.size.Nodes/nodesPerTenant, 2))
	for i := range tenants {
		tenants[i] = core.QueueConfig{Name: "t" + strconv.Itoa(i), Share: 1 / float64(len(tenants)), Max: 1, Fair: true}
		c.tenants = append(c.tenants, "root.tenants."+tenants[i].Name)
	}
	return core.Config{
		GrantsPerHeartbeat: bookedPerNode,
		HeartbeatInterval:  time.Second,
		Preemption:         &hadoopsPolicy,
		Queues: []core.QueueConfig{
			{Name: "booked", Share: 0.4, Max: 1, Plan: &plan.Policy{Step: time.Second, InstantShare: 1, AverageShare: 1}},
			{Name: "idle", Share: 0.3, Max: 1},
			{Name: "tenants", Share: 0.3, Max: 1, Children: tenants},
		},
	}
}

// apps counts the tenants' applications, which are numbered from 0.
func (c *Cluster) apps() int { return appsPerTenant * len(c.tenants) }

// addReservations has one end each second, and gives each an application that fills it.
func (c *Cluster) addReservations(a *kit.Actor) error {
	count := int64(bookedPerNode * c.size.Nodes / max(c.size.Reservations, 1))
	for i := range c.size.Reservations {
		length := time.Duration(i+1) * time.Second
		stage := plan.Stage{Count: count, Group: 1, Size: slot, Duration: length}
		d := plan.Definition{ID: plan.ID("booking-" + strconv.Itoa(i)), Deadline: length, Stages: []plan.Stage{stage}}
		if err := c.scheduler.Reserve(a, 0, bookedQueue, d); err != nil {
			return err
		}
		app := core.Submission{ID: core.AppID(c.apps() + i), Queue: bookedQueue, Reservation: d.ID}
		if err := c.submit(a, app, []core.Request{{Count: count, Size: slot}}); err != nil {
			return err
		}
	}
	c.scheduler.FollowPlans(a, 0)
	// The bound on a heartbeat's grants spreads their containers over all the nodes. They never complete.
	c.offerNodes(a, func(*node, []*core.Container) {})
	return nil
}

func (c *Cluster) addTenants(a *kit.Actor) error {
	for id := range c.apps() {
		if err := c.submit(a, core.Submission{ID: core.AppID(id), Queue: c.tenants[id%len(c.tenants)]}, plenty); err != nil {
			return err
		}
	}
	for range (slotsPerNode + bookedPerNode - 1) / bookedPerNode {
		c.offerNodes(a, (*node).start)
	}
	var notices []core.Notice
	for id := range core.AppID(c.apps() + c.size.Reservations) {
		notices = notices[:0]
		if err := c.scheduler.Collect(a, id, &notices); err != nil {
			return err
		}
	}
	return nil
}

func (c *Cluster) offerNodes(a *kit.Actor, start func(*node, []*core.Container)) {
	var reply core.Reply
	for i := range c.nodes {
		c.scheduler.Heartbeat(a, 0, c.nodes[i].id, nil, &reply)
		start(&c.nodes[i], reply.Start)
	}
}

func (c *Cluster) submit(a *kit.Actor, app core.Submission, requests []core.Request) error {
	if err := c.scheduler.Submit(a, 0, app); err != nil {
		return err
	}
	return c.scheduler.Ask(a, app.ID, requests)
}

// Audit checks the scheduler's accounts. No Caller may be running.
func (c *Cluster) Audit() error { return c.scheduler.Audit() }

func (n *node) start(granted []*core.Container) {
	n.count += int32(copy(n.running[n.count:], granted))
}

// forget drops the oldest containers.
func (n *node) forget(count int) {
	n.count = int32(copy(n.running[:], n.running[count:n.count]))
}
