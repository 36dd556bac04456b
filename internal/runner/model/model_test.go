package model

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/plan"
	"github.com/rmbench/rmbench/core/resource"
)

// On two nodes of 4 slots, root.p may use 4, and root.plan may book 4.
var config = core.Config{Queues: []core.QueueConfig{
	{Name: "p", Share: 0.5, Max: 0.5, Children: []core.QueueConfig{{Name: "a", Share: 1, Max: 1}}},
	{Name: "plan", Share: 0.5, Max: 1, Plan: &plan.Policy{}, Unpreemptable: true},
}}

// The applications: capped is in root.p.a, and free and gang are in root.plan.
const capped, free, gang core.AppID = 1, 2, 3

type events = []core.Event

func slots(n int64) resource.Amount { return resource.Amount{Memory: 1024 * n, VCores: n} }

func onNode(kind core.EventKind, id core.NodeID, size int64) core.Event {
	return core.Event{Kind: kind, Node: id, Amount: slots(size)}
}

// of is an event of an application's first ask, which is for containers of 2 slots.
func of(kind core.EventKind, app core.AppID, node core.NodeID, id core.ContainerID) core.Event {
	return core.Event{Kind: kind, App: app, Ask: 1, Node: node, Container: id, Amount: slots(2)}
}

func asks(app core.AppID, count int64, only ...core.NodeID) core.Event {
	return core.Event{Kind: core.Asked, App: app, Ask: 1, Amount: slots(2), Count: count, Only: only}
}

func booking(kind core.EventKind, id plan.ID, size int64) core.Event {
	return core.Event{Kind: kind, Queue: "root.plan", Reservation: id, Amount: slots(size), Fixed: true, Cluster: slots(8)}
}

// replay applies events after a fixed start. Only the last may fail.
func replay(t testing.TB, script ...core.Event) (*Model, error) {
	script = slices.Concat(events{
		onNode(core.Joined, 0, 4), onNode(core.Joined, 1, 4),
		booking(core.Admitted, "r", 0), booking(core.Booked, "r", 2),
		{Kind: core.Submitted, App: capped, Queue: "root.p.a"},
		{Kind: core.Submitted, App: free, Queue: "root.plan"},
		{Kind: core.Submitted, App: gang, Queue: "root.plan", Reservation: "r"},
		onNode(core.Offered, 0, 4), onNode(core.Offered, 1, 4),
	}, script)
	m := New(config)
	for _, e := range script[:len(script)-1] {
		require.NoError(t, m.Apply(e))
	}
	return m, m.Apply(script[len(script)-1])
}

func TestEachRuleCanFail(t *testing.T) {
	one := events{asks(capped, 9), of(core.Granted, capped, 0, 1)}
	after := func(more ...core.Event) events { return slices.Concat(one, more) }
	mark, kill := of(core.Marked, capped, 0, 1), of(core.Killed, capped, 0, 1)
	for name, c := range map[string]struct {
		rule, names string
		script      events
	}{
		"a full node":           {ruleNodeMax, "container 2 brings node 0", after(onNode(core.Resized, 0, 3), of(core.Granted, capped, 0, 2))},
		"a dying container":     {ruleNodeMax, "node 0", after(of(core.Granted, capped, 0, 2), mark, kill, of(core.Granted, capped, 0, 3))},
		"a parent's maximum":    {ruleQueueMax, "queue root.p to", after(of(core.Granted, capped, 0, 2), of(core.Granted, capped, 1, 3))},
		"a maximum that fell":   {ruleQueueMax, "container 2", after(onNode(core.Removed, 1, 4), onNode(core.Offered, 0, 4), of(core.Granted, capped, 0, 2))},
		"a gang's maximum":      {ruleQueueMax, "container 2", events{asks(gang, 2), of(core.Granted, gang, 0, 1), of(core.Granted, gang, 0, 2)}},
		"one grant too many":    {ruleServed, "ask 1 of application 2", events{asks(free, 1), of(core.Granted, free, 0, 1), of(core.Granted, free, 0, 2)}},
		"a withdrawn ask":       {ruleServed, "application 1", after(core.Event{Kind: core.Withdrawn, App: capped, Ask: 1, Count: 8}, of(core.Granted, capped, 0, 2))},
		"a miscounted ask":      {ruleServed, "9 pending", after(core.Event{Kind: core.Withdrawn, App: capped, Ask: 1, Count: 9})},
		"an ask made twice":     {ruleServed, "ask 1", after(asks(capped, 1))},
		"another size":          {ruleServed, "container 2", after(core.Event{Kind: core.Granted, App: capped, Ask: 1, Container: 2, Amount: slots(1)})},
		"another host":          {ruleStrict, "node 1", events{asks(free, 1, 0), of(core.Granted, free, 1, 1)}},
		"a number used twice":   {ruleOnce, "container 1", after(of(core.Completed, capped, 0, 1), of(core.Granted, capped, 0, 1))},
		"two ends":              {ruleOnce, "container 1", after(of(core.Released, capped, 0, 1), of(core.Lost, capped, 0, 1))},
		"killed and completed":  {ruleOnce, "container 1", after(mark, kill, of(core.Completed, capped, 0, 1))},
		"an end elsewhere":      {ruleOnce, "node 1", after(of(core.Completed, capped, 1, 1))},
		"confirmed, not killed": {ruleOnce, "container 1", after(of(core.Confirmed, capped, 0, 1))},
		"no mark":               {ruleKill, "container 1", after(kill)},
		"a withdrawn mark":      {ruleKill, "container 1", after(mark, of(core.Unmarked, capped, 0, 1), kill)},
		"a node relieved":       {ruleKill, "container 2", after(of(core.Granted, capped, 0, 2), onNode(core.Resized, 0, 2), kill, of(core.Killed, capped, 0, 2))},
		"two marks":             {ruleMarks, "container 1", after(mark, mark)},
		"nothing to unmark":     {ruleMarks, "container 1", after(of(core.Unmarked, capped, 0, 1))},
		"unpreemptable":         {ruleMarks, "root.plan", events{asks(free, 1), of(core.Granted, free, 0, 1), of(core.Marked, free, 0, 1)}},
		"a hold for nothing":    {ruleHolds, "application 2", events{of(core.Held, free, 0, 0)}},
		"too many holds":        {ruleHolds, "1 holds", events{asks(free, 1), of(core.Held, free, 0, 0), of(core.Held, free, 1, 0)}},
		"no hold to end":        {ruleHolds, "node 1", after(of(core.Held, capped, 0, 0), of(core.Unheld, capped, 1, 0))},
		"another's hold":        {ruleHolds, "node 0", after(asks(free, 1), of(core.Held, free, 0, 0), of(core.Granted, capped, 0, 2))},
		"overbooked":            {rulePlan, "reservation s", events{booking(core.Admitted, "s", 0), booking(core.Booked, "s", 3)}},
		"stale cluster": {rulePlan, "counts on a cluster", events{
			onNode(core.Removed, 1, 4), booking(core.Stepping, "", 0), booking(core.Admitted, "s", 0), booking(core.Booked, "s", 1),
		}},
		"never admitted":         {rulePlan, "reservation s", events{booking(core.Booked, "s", 1)}},
		"ended while in use":     {rulePlan, "1 applications", events{booking(core.Booked, "r", 0), booking(core.Dropped, "r", 0)}},
		"no plan":                {rulePlan, "root.p", events{{Kind: core.Admitted, Queue: "root.p"}}},
		"no booking to enter":    {rulePlan, "reservation s", events{{Kind: core.Submitted, App: 4, Queue: "root.plan", Reservation: "s"}}},
		"a node that left":       {ruleLifecycle, "node 1", after(onNode(core.Removed, 1, 4), of(core.Granted, capped, 1, 2))},
		"left with a container":  {ruleLifecycle, "node 0", after(onNode(core.Removed, 0, 4))},
		"joined twice":           {ruleLifecycle, "node 0", events{onNode(core.Joined, 0, 4)}},
		"never joined":           {ruleLifecycle, "node 2", events{onNode(core.Resized, 2, 4)}},
		"finished while running": {ruleLifecycle, "application 1", after(core.Event{Kind: core.Finished, App: capped})},
		"asked once finished":    {ruleLifecycle, "application 2", events{{Kind: core.Finished, App: free}, asks(free, 1)}},
		"submitted twice":        {ruleLifecycle, "application 2", events{{Kind: core.Submitted, App: free, Queue: "root.p.a"}}},
		"submitted to a parent":  {ruleLifecycle, "root.p", events{{Kind: core.Submitted, App: 4, Queue: "root.p"}}},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := replay(t, c.script...)
			assert.ErrorContains(t, err, c.rule)
			assert.ErrorContains(t, err, c.names)
		})
	}
}

func TestLegalInterleavingsRaiseNoAlarm(t *testing.T) {
	deleted := core.Event{Kind: core.Expired, Queue: "root.plan", Reservation: "s", Reason: "deleted"}
	for name, script := range map[string]events{
		"the cluster shrinks during a heartbeat": {
			asks(capped, 2), onNode(core.Removed, 1, 4), of(core.Granted, capped, 0, 1), of(core.Granted, capped, 0, 2),
		},
		"it grows and shrinks again": {
			asks(capped, 3), onNode(core.Joined, 2, 4), onNode(core.Removed, 2, 4),
			of(core.Granted, capped, 0, 1), of(core.Granted, capped, 0, 2), of(core.Granted, capped, 1, 3),
		},
		"a booking shrinks during a heartbeat": {asks(gang, 1), booking(core.Booked, "r", 0), of(core.Granted, gang, 0, 1)},
		"an older heartbeat charges later, but is observed sooner": {
			asks(capped, 2), onNode(core.Resized, 1, 2), onNode(core.Offered, 1, 2), of(core.Granted, capped, 0, 2), of(core.Granted, capped, 1, 1),
		},
		"a node is offered as it leaves": {onNode(core.Removed, 1, 4), onNode(core.Offered, 1, 4)},
		"a kill is confirmed after its application has finished": {
			asks(free, 1), of(core.Granted, free, 0, 1), onNode(core.Resized, 0, 1), of(core.Killed, free, 0, 1),
			{Kind: core.Finished, App: free}, of(core.Confirmed, free, 0, 1),
		},
		"a reservation is admitted again before its deletion is heard of": {
			booking(core.Admitted, "s", 0), booking(core.Admitted, "s", 0), deleted, booking(core.Booked, "s", 1),
		},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := replay(t, script...)
			assert.NoError(t, err)
		})
	}
}

func TestCheckComparesEveryCounter(t *testing.T) {
	m, err := replay(t, asks(capped, 5), of(core.Granted, capped, 0, 1), of(core.Granted, capped, 0, 2),
		of(core.Marked, capped, 0, 1), of(core.Killed, capped, 0, 1), of(core.Held, capped, 1, 0))
	require.NoError(t, err)
	right := func() core.Totals {
		return core.Totals{Grants: 2, Queues: []core.Status{
			{Queue: "root", Guarantee: slots(8), Used: slots(2), Preempted: 1, PreemptedAmount: slots(2)},
			{Queue: "root.p", Guarantee: slots(4), Used: slots(2), Preempted: 1, PreemptedAmount: slots(2)},
			{Queue: "root.p.a", Guarantee: slots(4), Used: slots(2), Preempted: 1, PreemptedAmount: slots(2), Running: 1, Pending: 3, Holds: 1},
			{Queue: "root.plan", Guarantee: slots(4)},
		}}
	}
	require.NoError(t, m.Check(right()))
	for names, spoil := range map[string]func(*core.Totals){
		"3 grants":                     func(t *core.Totals) { t.Grants++ },
		"3 queues":                     func(t *core.Totals) { t.Queues = t.Queues[:3] },
		"queue other":                  func(t *core.Totals) { t.Queues[3].Queue = "other" },
		"root.plan, guarantee":         func(t *core.Totals) { t.Queues[3].Guarantee.Memory++ },
		"root.p, resources used":       func(t *core.Totals) { t.Queues[1].Used.VCores++ },
		"root.p.a, containers running": func(t *core.Totals) { t.Queues[2].Running++ },
		"root.p.a, containers pending": func(t *core.Totals) { t.Queues[2].Pending++ },
		"root.p.a, holds":              func(t *core.Totals) { t.Queues[2].Holds++ },
		"root, containers preempted":   func(t *core.Totals) { t.Queues[0].Preempted++ },
		"root.p, resources preempted":  func(t *core.Totals) { t.Queues[1].PreemptedAmount.Memory++ },
	} {
		totals := right()
		spoil(&totals)
		assert.ErrorContains(t, m.Check(totals), ruleCounters)
		assert.ErrorContains(t, m.Check(totals), names)
	}
}

func TestCheckRefusesWhatIsLegalOnlyInPassing(t *testing.T) {
	m, err := replay(t, asks(free, 1), of(core.Held, free, 0, 0), of(core.Granted, free, 1, 2))
	require.NoError(t, err)
	err = m.Check(core.Totals{Queues: make([]core.Status, 4)})
	assert.ErrorContains(t, err, "1 holds for 0 pending")
	assert.ErrorContains(t, err, "container 1 was never granted")
}

// live takes an application and its one container from start to end, in as many events as it returns.
func live(t testing.TB, m *Model, id core.ContainerID) int {
	app := gang + core.AppID(id)
	script := [...]core.Event{
		{Kind: core.Submitted, App: app, Queue: "root.p.a"}, asks(app, 1), onNode(core.Offered, 0, 4), of(core.Granted, app, 0, id),
		of(core.Marked, app, 0, id), of(core.Killed, app, 0, id), of(core.Confirmed, app, 0, id), {Kind: core.Finished, App: app},
	}
	for _, e := range script {
		if err := m.Apply(e); err != nil {
			t.Fatal(err)
		}
	}
	return len(script)
}

func TestWhatHasEndedIsForgotten(t *testing.T) {
	m, err := replay(t)
	require.NoError(t, err)
	for id := range core.ContainerID(1000) {
		live(t, m, (id^1)+1) // 2, 1, 4, 3 and so on
	}
	assert.Empty(t, m.containers)
	assert.Empty(t, m.early)
	assert.Len(t, m.apps, 3)
	assert.Equal(t, 1, m.byPath["root.p.a"].users[""].apps)
	assert.Len(t, m.cluster.relied.memory, 1)
}

func BenchmarkApply(b *testing.B) {
	m, err := replay(b)
	require.NoError(b, err)
	applied := 0
	for id := core.ContainerID(1); b.Loop(); id++ {
		applied += live(b, m, id)
	}
	b.ReportMetric(float64(applied)/b.Elapsed().Seconds(), "events/s")
}
