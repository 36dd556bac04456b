package scenario

import (
	"cmp"
	"slices"
	"time"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/plan"
	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/loadgen/text"
)

// DefaultUser owns the applications and reservations that name no user.
const DefaultUser = "default"

// eventKeys is the key of each [EventKind].
var eventKeys = []string{
	Submit: "submit", Ask: "ask", Withdraw: "withdraw", Release: "release", Finish: "finish",
	Reserve: "reserve", Rebook: "update", Unreserve: "delete", Resize: "resize", Remove: "remove", Join: "add",
}

// unreadEvent is an event whose time and kind are known, and whose body is yet to be read.
type unreadEvent struct {
	Event
	body value
}

// script follows the events in order of time, to check each against those before it.
type script struct {
	sc   *Scenario
	tree queueTree
	// finished has an entry for each application submitted so far.
	finished map[string]bool
	// booked holds the latest reserve event of each id.
	booked  map[plan.ID]Event
	nodeIDs map[string]core.NodeID
	// nodes are as the events so far have left them.
	nodes []Node
}

func (sc *Scenario) readEvents(v value, tree queueTree) {
	events := inOrderOfTime(v)
	if len(events) == 0 {
		return
	}
	s := script{sc: sc, tree: tree, finished: map[string]bool{}, booked: map[plan.ID]Event{}, nodeIDs: make(map[string]core.NodeID, len(sc.Nodes))}
	for i, node := range sc.Nodes {
		s.nodeIDs[node.Name] = core.NodeID(i)
	}
	// An ask may name a node that joins later.
	for _, e := range events {
		if e.Kind == Join {
			s.declareNode(e.body)
		}
	}
	s.nodes = slices.Clone(sc.Nodes)
	for i := 0; i < len(events) && !v.failed(); i++ {
		sc.Events = append(sc.Events, s.read(events[i].Event, events[i].body))
	}
}

func inOrderOfTime(v value) []unreadEvent {
	keys := append([]string{"at"}, eventKeys...)
	var events []unreadEvent
	for _, item := range v.list() {
		s := item.section(keys...)
		at, before := s.need("at").duration(0, 0), len(events)
		for kind, key := range eventKeys {
			if body, ok := s.entries[key]; ok {
				events = append(events, unreadEvent{Event{At: at, Kind: EventKind(kind)}, body})
			}
		}
		if len(events) != before+1 {
			item.fail("expected exactly one of %s", text.List(eventKeys))
		}
		if item.failed() {
			return nil
		}
	}
	slices.SortStableFunc(events, func(a, b unreadEvent) int { return cmp.Compare(a.At, b.At) })
	return events
}

func (s *script) read(e Event, v value) Event {
	switch e.Kind {
	case Submit:
		s.submit(&e, v)
	case Ask:
		s.ask(&e, v)
	case Withdraw:
		e.App = s.liveApp(v.section("app"))
	case Release:
		body := v.section("app", "count")
		e.App, e.Task.Count = s.liveApp(body), readCount(body)
	case Finish:
		e.App = s.liveApp(v.section("app"))
		s.finished[e.App] = true
	case Reserve, Rebook:
		s.reserve(&e, v)
	case Unreserve:
		earlier := s.booking(v.section("id").need("id"))
		e.Queue, e.Reservation.ID = earlier.Queue, earlier.Reservation.ID
	case Resize:
		body := v.section("node", "memory", "vcores", "grace")
		e.Grace = body.get("grace").duration(0, 0)
		s.changeNode(&e, body)
	case Remove:
		s.changeNode(&e, v.section("node"))
	case Join:
		s.changeNode(&e, joinSection(v))
	}
	return e
}

func readCount(s section) int64 { return int64(s.get("count").integer(1, 1, MaxCount)) }

func (s *script) submit(e *Event, v value) {
	body := v.section("app", "queue", "user", "master", "reservation")
	e.App = body.need("app").name("")
	if _, again := s.finished[e.App]; again {
		body.get("app").fail("%q has been submitted before; a name is used once only", e.App)
	}
	s.finished[e.App] = false
	e.Queue = s.tree.leaf(body.need("queue"))
	e.User = body.get("user").name(DefaultUser)
	e.Amount = readMaster(body.get("master"))
	if id := body.get("reservation"); id.present() {
		e.Reservation.ID = s.booking(id).Reservation.ID
	}
}

func (s *script) liveApp(body section) string {
	v := body.need("app")
	name := v.name("")
	if finished, submitted := s.finished[name]; !submitted {
		v.fail("%q has not been submitted by this time; those submitted are %s", name, text.Keys(s.finished))
	} else if finished {
		v.fail("%q has finished by this time", name)
	}
	return name
}

func (s *script) ask(e *Event, v value) {
	body := v.section("app", "count", "memory", "vcores", "priority", "run", "nodes", "relax")
	e.App = s.liveApp(body)
	e.Task = Task{
		Count:    readCount(body),
		Size:     readSize(body),
		Priority: body.get("priority").integer(0, 0, core.MaxPriority),
		Run:      body.get("run").duration(MaxTime, time.Nanosecond),
		Strict:   !body.get("relax").flag(true),
	}
	named := map[core.NodeID]bool{}
	for _, item := range body.get("nodes").oneOrMore() {
		if id := s.node(item); !named[id] {
			named[id] = true
			e.Task.Hosts = append(e.Task.Hosts, id)
		}
	}
	if e.Task.Strict && len(e.Task.Hosts) == 0 {
		body.get("relax").fail("an ask that is not relaxed needs nodes")
	}
}

// booking reads the id of an earlier reserve event, and returns that event.
func (s *script) booking(v value) Event {
	id := plan.ID(v.name(""))
	earlier, ok := s.booked[id]
	if !ok {
		v.fail("%q has not been reserved by this time; those reserved are %s", id, text.Keys(s.booked))
	}
	return earlier
}

// reserve leaves the sense of a definition to the plan, which rejects it in the journal.
func (s *script) reserve(e *Event, v value) {
	body := v.section("id", "queue", "user", "arrival", "deadline", "order", "stages")
	user := DefaultUser
	if e.Kind == Rebook {
		earlier := s.booking(body.need("id"))
		e.Queue, user = earlier.Queue, earlier.Reservation.User
	}
	if e.Kind == Reserve || body.get("queue").present() {
		e.Queue = s.tree.leaf(body.need("queue"))
	}
	orders := []string{plan.All: "all", plan.Any: "any", plan.InOrder: "order", plan.InOrderNoGap: "order-no-gap"}
	e.Reservation = plan.Definition{
		ID:       plan.ID(body.need("id").name("")),
		User:     body.get("user").name(user),
		Arrival:  body.get("arrival").duration(e.At, 0),
		Deadline: body.need("deadline").duration(0, 0),
		Order:    plan.Order(body.get("order").choice(orders...)),
	}
	for _, item := range body.need("stages").oneOrMore() {
		stage := item.section("count", "gang", "memory", "vcores", "duration")
		e.Reservation.Stages = append(e.Reservation.Stages, plan.Stage{
			Count:    readCount(stage),
			Group:    int64(stage.get("gang").integer(1, 1, MaxCount)),
			Size:     readSize(stage),
			Duration: stage.need("duration").duration(0, time.Nanosecond),
		})
	}
	if e.Kind == Reserve {
		s.booked[e.Reservation.ID] = *e
	}
}

func joinSection(v value) section { return v.section("node", "memory", "vcores", "rack") }

// declareNode gives a place in the scenario to a node that an add event names for the first time.
func (s *script) declareNode(v value) {
	body := joinSection(v)
	name := body.need("node").name("")
	if _, known := s.nodeIDs[name]; !known {
		s.nodeIDs[name] = core.NodeID(len(s.sc.Nodes))
		rack := body.get("rack").name(s.sc.Nodes[0].Rack)
		s.sc.Nodes = append(s.sc.Nodes, Node{Name: name, Rack: rack, Capacity: readSize(body), Absent: true})
	}
}

func (s *script) node(v value) core.NodeID {
	name := v.name("")
	id, ok := s.nodeIDs[name]
	if !ok && !v.failed() {
		names := make([]string, len(s.sc.Nodes))
		for i, node := range s.sc.Nodes {
			names[i] = node.Name
		}
		v.fail("unknown node %q; the known ones are %s", name, text.List(names))
	}
	return id
}

// changeNode reads a resize, remove or add. A size that is left out stays as it was.
func (s *script) changeNode(e *Event, body section) {
	e.Node = s.node(body.need("node"))
	node := &s.nodes[e.Node]
	switch {
	case e.Kind == Join && !node.Absent:
		body.get("node").fail("%s is in the cluster already", node.Name)
	case e.Kind != Join && node.Absent:
		body.get("node").fail("%s is not in the cluster at this time", node.Name)
	case body.get("rack").name(node.Rack) != node.Rack:
		body.get("rack").expected(node.Rack + ", since a node keeps its rack")
	}
	node.Absent = e.Kind == Remove
	if !node.Absent {
		node.Capacity = resource.Amount{
			Memory: body.get("memory").memory(node.Capacity.Memory, 0),
			VCores: int64(body.get("vcores").integer(int(node.Capacity.VCores), 0, MaxVCores)),
		}
		e.Amount = node.Capacity
	}
}
