package hadoop

import (
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/plan"
	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/loadgen/scenario"
)

// tightest stands for a limit of zero, which allows the one container that
// every limit allows. To the core, zero is no limit.
const tightest = 1e-12

const legacyKey = schedulerKeys + "legacy-queue-mode.enabled"

// tree builds the queue tree of one file for one cluster. It works out the
// amounts that Hadoop would, and then the shares that give the core those amounts.
type tree struct {
	settings
	total resource.Amount
	// legacy is Hadoop's default queue mode, in which siblings must add up and be of one kind.
	legacy, ignoresVCores bool
	// reservationsByDefault is set when a yarn-site.xml leaves them off, and a queue may still turn them on.
	reservations, reservationsByDefault bool
	planStep                            time.Duration
	queues                              []*queue // below root
	ignored                             notes
}

// queue is a queue as Hadoop has it.
type queue struct {
	// path is printed and stored. realPath differs from it where the environment gave a name, and only finds keys.
	path, realPath string
	depth          int

	capacity, maximum capacity
	// absoluteMax is its own, or the one that it inherits, or zero.
	absoluteMax resource.Amount
	// share and maxShare are fractions of the cluster. With legacy mode off, only the application limit follows them.
	share, maxShare float32
	// guarantee and max are in this cluster. Bound is the least max from root down.
	guarantee, max, bound resource.Amount

	stopped, unpreemptable, allowsZeroSum bool
}

func (q *queue) key(setting string) string { return schedulerKeys + q.realPath + "." + setting }

func (t *tree) root(memoryOnly bool, total resource.Amount) []core.QueueConfig {
	if total.IsZero() {
		// Every node joins later. Shares of any large cluster will do.
		total = resource.Amount{Memory: 1 << 32, VCores: 1 << 24}
	}
	t.total, t.ignoresVCores, t.legacy = total, memoryOnly, t.flag(legacyKey, true)
	root := &queue{path: "root", realPath: "root", share: 1, guarantee: total, max: total, bound: total}
	t.shownPaths[root.realPath] = root.path
	t.readCapacities(root, new(queue))
	t.readState(root)
	root.maxShare = root.maximum.fraction(1)
	if root.maxShare < 1 || root.maximum.bracketed {
		t.notes.add("root.maximum-capacity", "as in Hadoop, this does not bound the cluster as a whole; in legacy mode it bounds each child of its own kind")
	}
	children := t.children(root)
	if len(children) == 0 {
		t.expected(root.key("queues"), "at least one queue")
	}
	return children
}

// readState replaces the state that q has from its parent with its own.
func (t *tree) readState(q *queue) {
	stopped := t.either(q.key("state"), q.stopped, "RUNNING", "STOPPED")
	if q.stopped && !stopped {
		t.fail(q.key("state"), "a queue cannot be RUNNING under a STOPPED parent")
	}
	q.stopped, q.unpreemptable = stopped, t.flag(q.key("disable_preemption"), q.unpreemptable)
	q.allowsZeroSum = t.flag(q.key("allow-zero-capacity-sum"), false)
}

func (t *tree) readChildren(parent *queue) []*queue {
	key := parent.key("queues")
	var children []*queue
	names := t.expand(key)
	taken, hidden := map[string]bool{}, map[string]int{}
	for name, shown := range names.items {
		child := &queue{realPath: parent.realPath + "." + name, depth: parent.depth + 1, stopped: parent.stopped, unpreemptable: parent.unpreemptable}
		if shown != name { // one variable may give several names
			hidden[shown]++
			if hidden[shown] > 1 {
				shown = fmt.Sprintf("%s#%d", shown, hidden[shown])
			}
		}
		child.path = parent.path + "." + shown
		switch {
		case t.shownPaths[child.realPath] != "":
			t.notes.add(child.path, "a queue that is listed twice counts once here, and twice in Hadoop")
			continue
		case !scenario.ValidName(name) || strings.Contains(name, ".") || strings.ContainsFunc(name, unicode.IsSpace):
			t.fail(key, "expected names without dots or spaces, with commas between them, found %.60q", shown)
		case !scenario.ValidName(shown) || taken[child.path]:
			t.fail(key, "the queue that is written as %.60q needs a shorter name, or one of its own", shown)
		case len(t.shownPaths) > scenario.MaxQueues || child.depth > scenario.MaxQueueDepth:
			t.fail(key, "the tree passes the limit of %d queues or of %d levels", scenario.MaxQueues, scenario.MaxQueueDepth)
		}
		if t.err != nil {
			return nil
		}
		t.shownPaths[child.realPath], taken[child.path] = child.path, true
		t.readCapacities(child, parent)
		t.readState(child)
		children = append(children, child)
	}
	return children
}

func (t *tree) children(parent *queue) []core.QueueConfig {
	children := t.readChildren(parent)
	if len(children) == 0 {
		return nil
	}
	if t.legacy {
		t.checkSiblings(parent, children)
		t.divideLegacy(parent, children)
	} else {
		t.divideVectors(parent, children)
	}
	t.noteSmallAbsolutes(parent, children)
	configs := make([]core.QueueConfig, len(children))
	for i, child := range children {
		child.bound = child.max.Min(parent.bound)
		t.queues = append(t.queues, child)
		configs[i] = t.queueConfig(child, parent)
		config := &configs[i]
		config.Children = t.children(child)
		if len(config.Children) == 0 {
			t.leaf(child, config)
		} else if t.flag(child.key("reservable"), false) {
			t.fail(child.key("reservable"), "only a leaf can be reservable")
		}
	}
	return configs
}

// queueConfig gives the core a queue's amounts: as they are where the file's are
// absolute, and else as shares of the parent's, which follow the cluster's size.
func (t *tree) queueConfig(q, parent *queue) core.QueueConfig {
	share := func(own, whole int64) float64 { return quotient(float64(own), float64(whole)) }
	limit := func(own, whole int64) float64 {
		if own == whole {
			return 1
		}
		return share(own, whole)
	}
	config := core.QueueConfig{Name: q.path[len(parent.path)+1:], Max: limit(q.bound.Memory, parent.bound.Memory)}
	if realName := q.realPath[len(parent.realPath)+1:]; realName != config.Name {
		config.Alias = realName
	}
	if !t.ignoresVCores {
		config.VCores = &core.VCoreShares{Share: share(q.guarantee.VCores, parent.guarantee.VCores), Max: limit(q.bound.VCores, parent.bound.VCores)}
	}
	if q.capacity.memory.kind != absolute || q.guarantee.Memory == 0 {
		config.Share = share(q.guarantee.Memory, parent.guarantee.Memory)
	} else {
		config.Absolute = t.counted(q.guarantee)
	}
	if q.capacity.vcores.kind != absolute {
		config.Absolute.VCores = 0
	}
	if written := t.counted(q.maximum.amount()); !written.IsZero() && written.Min(parent.bound) == t.counted(q.bound) {
		config.AbsoluteMax, config.Max = written, 1
	}
	return config
}

func (t *tree) leaf(q *queue, config *core.QueueConfig) {
	const most = 1 << 31
	ownOrGlobal := func(setting string, fallback, least float64) float64 {
		return t.number(q.key(setting), t.number(schedulerKeys+setting, fallback, least, most), least, most)
	}
	config.Stopped, config.Unpreemptable = q.stopped, q.unpreemptable
	userPercent, factor := ownOrGlobal("minimum-user-limit-percent", 100, 0), ownOrGlobal("user-limit-factor", 1, -1)
	config.MinUserShare = min(max(tightest, userPercent/100), 1)
	masters := ownOrGlobal("maximum-am-resource-percent", defaultMasterShare, -1)
	config.MasterShare = min(max(tightest, masters), 1)
	if masters < 0 {
		t.notes.add(q.path, "a negative maximum-am-resource-percent lets one application run at a time, as in Hadoop")
	}
	if factor >= 0 {
		config.UserFactor = min(max(tightest, float64(float32(factor))), scenario.MaxCount)
	} else if factor != -1 {
		t.fail(q.key("user-limit-factor"), "expected -1, or a number of at least 0, found one between them")
	}
	if t.applicationsPerUser(q, float32(userPercent), float32(factor)) == 0 && !q.stopped {
		t.notes.add(q.path, takesNoApplications)
	}
	config.Fair = t.isFair(q)
	if t.flag(q.key("reservable"), false) && t.reservations {
		config.Plan = t.plan(q)
	}
}

func (t *tree) isFair(q *queue) bool {
	key := q.key("ordering-policy")
	value := t.lookup(key)
	class := className(value)
	switch class {
	case "fifo", "fair":
		if value != class {
			t.noteSpelling(key)
		}
	case "", "fifoorderingpolicy", "fairorderingpolicy":
	default:
		t.ignored.add(t.shortKey(key), notModelled)
	}
	return class == "fair" || class == "fairorderingpolicy"
}

func (t *tree) plan(q *queue) *plan.Policy {
	if t.reservationsByDefault {
		t.notes.add(q.path, "Hadoop would take no reservations, because "+reservationKeys+"enable is not set, but these queues do")
	}
	return &plan.Policy{
		Step:         t.planStep,
		InstantShare: t.number(q.key("instantaneous-max-capacity"), 100, 0, 100) / 100,
		AverageShare: t.number(q.key("average-capacity"), 100, 0, 100) / 100,
		Window:       t.milliseconds(q.key("reservation-window"), scenario.DefaultPlan().Window, 1),
	}
}
