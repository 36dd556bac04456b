package hadoop

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/plan"
	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/loadgen/scenario"
	"github.com/rmbench/rmbench/loadgen/text"
)

// binding ties a trace's names to the queues and nodes of a scenario.
type binding struct {
	*Trace
	sc   *scenario.Scenario
	fits func(resource.Amount) bool
	// byName holds each leaf under its full path and under its own name.
	byName map[string][]scenario.Leaf
	// hosts holds what each host of the trace has become: one node, or none.
	hosts [][]core.NodeID
	// uses counts the applications and reservations that have asked for each name.
	uses map[string]int

	notes   notes
	rounded bool
}

// AddTo moves the trace's jobs into a scenario, whose queues and nodes they must suit. It is called once.
func (t *Trace) AddTo(sc *scenario.Scenario) (warnings []string, err error) {
	b := newBinding(t, sc)
	for i := range t.jobs {
		if err := b.bind(&t.jobs[i]); err != nil {
			return nil, fmt.Errorf("%s: job %s: %w", t.file, t.jobs[i].Name, err)
		}
	}
	sc.Jobs, t.jobs = t.jobs, nil
	slices.SortStableFunc(sc.Jobs, func(a, b scenario.Job) int { return cmp.Compare(a.Start, b.Start) })
	if err := sc.Check(); err != nil {
		return nil, fmt.Errorf("%s: %w", t.file, err)
	}
	warnings = b.notes.warnings(t.file)
	if b.rounded {
		warnings = append(warnings, fmt.Sprintf("%s: sizes are rounded up to the minimum allocation of %v, which --yarn-site sets", t.file, sc.Scheduler.MinAllocation))
	}
	return warnings, nil
}

func newBinding(t *Trace, sc *scenario.Scenario) *binding {
	b := &binding{Trace: t, sc: sc, fits: sc.NodeFit(), byName: map[string][]scenario.Leaf{}, uses: map[string]int{}}
	for _, leaf := range sc.Leaves() {
		b.byName[leaf.Path] = []scenario.Leaf{leaf}
		b.byName[leaf.AliasPath] = []scenario.Leaf{leaf}
		name := cmp.Or(leaf.Alias, leaf.Name)
		b.byName[name] = append(b.byName[name], leaf)
	}
	for _, e := range sc.Events {
		b.uses[e.App], b.uses[string(e.Reservation.ID)] = 1, 1
	}
	nodes := newCluster(sc.Nodes)
	b.hosts = make([][]core.NodeID, len(t.named.nodes))
	for i, named := range t.named.nodes {
		if id, ok := nodes.find(newNode(named.Rack, path.Base(named.Name))); ok {
			b.hosts[i] = []core.NodeID{id}
		} else {
			b.notes.add(named.Name, "these hosts are not in the cluster, so their tasks run anywhere")
		}
	}
	return b
}

func (b *binding) leaf(name string) (scenario.Leaf, error) {
	matches := b.byName[fullPath(name)]
	if matches == nil {
		matches = b.byName[name]
	}
	switch len(matches) {
	case 0:
		return scenario.Leaf{}, fmt.Errorf("unknown queue %q; the known leaves are %s", name, text.List(scenario.Paths(b.sc.Leaves())))
	case 1:
		return matches[0], nil
	}
	return scenario.Leaf{}, fmt.Errorf("the queue %q is ambiguous; expected one of %s", name, text.List(scenario.Paths(matches)))
}

// unique returns name, with a number after it if it is taken.
func (b *binding) unique(name string) string {
	candidate := name
	for b.uses[candidate] > 0 {
		b.uses[name]++
		candidate = name + "#" + strconv.Itoa(b.uses[name])
	}
	b.uses[candidate] = 1
	return candidate
}

func (b *binding) bind(job *scenario.Job) error {
	leaf, err := b.leaf(job.Queue)
	if err != nil {
		return err
	}
	job.Master = b.allocated(job.Master)
	if !b.fits(job.Master) {
		return fmt.Errorf("its master of %v fits no node", job.Master)
	}
	for _, phase := range job.Phases {
		for i := range phase {
			if err := b.bindTask(&phase[i], job.Master, leaf); err != nil {
				return err
			}
		}
	}
	job.Name, job.Queue = b.unique(job.Name), leaf.Path
	if leaf.Stopped {
		b.notes.add(leaf.Path, "these queues are stopped, so their jobs will be refused")
	}
	if job.Reservation != nil {
		job.Reservation.ID = plan.ID(job.Name)
		for i := range job.Reservation.Stages {
			stage := &job.Reservation.Stages[i]
			stage.Size = b.allocated(stage.Size)
		}
		if !leaf.Reservable() {
			b.notes.add(leaf.Path, "these queues are not reservable, so their jobs will run without reservations")
		}
	}
	return nil
}

// allocated rounds a size up to the minimum allocation, as a ResourceManager does.
func (b *binding) allocated(size resource.Amount) resource.Amount {
	rounded := size.RoundUp(b.sc.Counted(b.sc.Scheduler.MinAllocation))
	b.rounded = b.rounded || rounded != size
	return rounded
}

// bindTask refuses a task that would keep its job, and so the run, from ever ending.
func (b *binding) bindTask(task *scenario.Task, master resource.Amount, leaf scenario.Leaf) error {
	task.Size = b.allocated(task.Size)
	if !b.fits(task.Size) {
		return fmt.Errorf("a task of %v fits no node", task.Size)
	}
	if need := task.Size.Add(master); !leaf.Stopped && !b.sc.Counted(need).Fits(leaf.Limit) {
		return fmt.Errorf("a task and its master need %v, and %s may use only %v", need, leaf.Path, leaf.Limit)
	}
	if b.rng != nil {
		task.Hosts = []core.NodeID{core.NodeID(b.rng.IntN(len(b.sc.Nodes)))}
	} else if len(task.Hosts) > 0 {
		task.Hosts = b.hosts[task.Hosts[0]]
	}
	return nil
}
