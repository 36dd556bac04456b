package hadoop

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/plan"
	"github.com/rmbench/rmbench/loadgen/scenario"
)

// The limits on a trace. A task with a count is one task.
const (
	maxJobs  = 1_000_000
	maxTasks = 2_000_000
)

// defaultMasterShare is Hadoop's. Without one, masters could fill the cluster and wait for ever.
const defaultMasterShare = 0.1

// Trace is the jobs of an SLS or SYNTH file, before they are tied to a cluster.
type Trace struct {
	file string
	// jobs name queues as the file does, and hosts by their index in named.
	jobs  []scenario.Job
	tasks int64
	// named holds the hosts of tasks, and generated the nodes that the file asks for by number.
	named     *cluster
	generated []scenario.Node
	// rng is nil unless the file is SYNTH, whose tasks each prefer a random node.
	rng *rand.Rand
}

// ReadTrace reads an SLS or a SYNTH file.
func (f *Files) ReadTrace(name string, data []byte) error {
	t := &Trace{file: name, named: newCluster(nil)}
	err := f.readJSON(name, data, func(o object) {
		switch isSynth := o.has("workloads") || o.has("num_jobs"); {
		case t.rng != nil, isSynth && len(t.jobs) > 0:
			o.fail("workloads", "a SYNTH file is one object, with nothing before or after it")
		case isSynth:
			t.readSynth(o, f.Seed)
		default:
			t.readSLS(o)
		}
	})
	if err == nil && len(t.jobs) == 0 {
		return fmt.Errorf("%s: no jobs; expected an SLS or SYNTH trace", name)
	}
	f.Trace = t
	return err
}

// count refuses jobs and tasks that are about to be added, if they pass a limit.
func (t *Trace) count(o object, key string, jobs, tasks int64) {
	t.tasks += tasks
	if t.tasks > maxTasks || int64(len(t.jobs))+jobs > maxJobs {
		o.fail(key, "the trace passes the limit of %d jobs or of %d tasks", maxJobs, maxTasks)
	}
}

func (t *Trace) generateNodes(o object, key string, nodes, racks int64) {
	if int64(len(t.generated))+nodes > scenario.MaxNodes {
		o.fail(key, "the cluster passes the limit of %d nodes", scenario.MaxNodes)
		return
	}
	t.generated = append(t.generated, numberedNodes(int(nodes), int(racks))...)
}

func numberedNodes(count, racks int) []scenario.Node {
	nodes := make([]scenario.Node, count)
	for i := range nodes {
		nodes[i] = newNode("rack"+strconv.Itoa(i%racks), "node"+strconv.Itoa(i))
	}
	return nodes
}

// Nodes returns the hosts that the trace names and the nodes that it asks for.
// If there are none, it returns otherwise nodes of SLS's default size.
func (t *Trace) Nodes(otherwise int) []scenario.Node {
	const nodesPerRack = 40
	c := newCluster(slices.Clone(t.named.nodes))
	if len(c.nodes)+len(t.generated) == 0 {
		return numberedNodes(otherwise, 1+(otherwise-1)/nodesPerRack)
	}
	for _, node := range t.generated {
		c.add(node)
	}
	return c.nodes
}

// branch is a queue that the trace's names imply.
type branch struct {
	name     string
	children []*branch
	leaves   int
	plan     *plan.Policy // of a leaf in which a job has a reservation
}

func fullPath(queue string) string { return "root." + strings.TrimPrefix(queue, "root.") }

// queues returns a tree with an equal leaf for each queue that the trace names.
func (t *Trace) queues() ([]core.QueueConfig, error) {
	root := &branch{}
	byPath := map[string]*branch{}
	for _, job := range t.jobs {
		path := fullPath(job.Queue)
		if leaf := byPath[path]; leaf == nil || leaf.children != nil {
			if err := root.graft(path, byPath); err != nil {
				return nil, fmt.Errorf("%s: job %s: queue %q: %w", t.file, job.Name, job.Queue, err)
			}
		}
		if job.Reservation != nil {
			byPath[path].plan = new(scenario.DefaultPlan())
		}
	}
	return root.configs(), nil
}

// graft adds a leaf below the root b, and the queues on the way to it.
func (b *branch) graft(path string, byPath map[string]*branch) error {
	names := strings.Split(path, ".")
	if slices.Contains(names, "") {
		return errors.New("expected a name between each two dots")
	}
	if len(names)-1 > scenario.MaxQueueDepth || len(byPath) >= scenario.MaxQueues {
		return fmt.Errorf("the tree passes the limit of %d queues or of %d levels", scenario.MaxQueues, scenario.MaxQueueDepth)
	}
	b.leaves++
	for depth := 1; depth < len(names); depth++ {
		prefix := strings.Join(names[:depth+1], ".")
		child := byPath[prefix]
		if child == nil {
			child = &branch{name: names[depth]}
			byPath[prefix], b.children = child, append(b.children, child)
		} else if child.children == nil || prefix == path {
			return fmt.Errorf("%s has both jobs and queues under it; only a leaf takes jobs", prefix)
		}
		b = child
		b.leaves++
	}
	return nil
}

func (b *branch) configs() []core.QueueConfig {
	var configs []core.QueueConfig
	for _, child := range b.children {
		config := core.QueueConfig{Name: child.name, Share: float64(child.leaves) / float64(b.leaves), Max: 1, Plan: child.plan, Children: child.configs()}
		if child.children == nil {
			config.MasterShare = defaultMasterShare
		}
		configs = append(configs, config)
	}
	return configs
}
