package hadoop

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/loadgen/scenario"
	"github.com/rmbench/rmbench/loadgen/text"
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
	generated []host
	// rng is nil unless the file is SYNTH, whose tasks each prefer a random node.
	rng *rand.Rand
}

// ReadTrace reads an SLS or a SYNTH file. A seed that is not nil replaces a SYNTH file's own.
func ReadTrace(name string, data []byte, seed *uint64) (trace *Trace, warnings []string, err error) {
	if data, err = decode(name, data, MaxJSONSize, text.Trace, "an SLS or SYNTH trace"); err != nil {
		return nil, nil, err
	}
	file, t := &jsonFile{name: name}, &Trace{file: name, named: newCluster(nil)}
	err = file.each(data, func(o object) {
		switch {
		case t.rng != nil, isSynth(o) && len(t.jobs) > 0:
			o.fail("workloads", "a SYNTH file is one object, with nothing before or after it")
		case isSynth(o):
			t.readSynth(o, seed)
		default:
			t.readSLS(o)
		}
	})
	if err != nil {
		return nil, nil, err
	}
	if len(t.jobs) == 0 {
		return nil, nil, fmt.Errorf("%s: no jobs; expected an SLS or SYNTH trace", name)
	}
	return t, append(file.ignored.warnings(name), file.notes.warnings(name)...), nil
}

// admit counts jobs and tasks that are about to be added, and reports whether they may be.
func (t *Trace) admit(o object, key string, jobs, tasks int64) bool {
	t.tasks += tasks
	if t.tasks > maxTasks || int64(len(t.jobs))+jobs > maxJobs {
		o.fail(key, "the trace passes the limit of %d jobs or of %d tasks", maxJobs, maxTasks)
	}
	return !o.failed()
}

func (t *Trace) generateNodes(o object, key string, nodes, racks int64) {
	if int64(len(t.generated))+nodes > scenario.MaxNodes {
		o.fail(key, "the cluster passes the limit of %d nodes", scenario.MaxNodes)
		return
	}
	t.generated = append(t.generated, numberedHosts(int(nodes), int(racks))...)
}

func numberedHosts(nodes, racks int) []host {
	hosts := make([]host, nodes)
	for i := range hosts {
		hosts[i] = host{"rack" + strconv.Itoa(i%racks), "node" + strconv.Itoa(i)}
	}
	return hosts
}

// Nodes returns the hosts that the trace names and the nodes that it asks for.
// If there are none, it returns otherwise nodes of SLS's default size.
func (t *Trace) Nodes(otherwise int) []scenario.Node {
	const nodesPerRack = 40
	c, generated := newCluster(slices.Clone(t.named.nodes)), t.generated
	if len(c.nodes)+len(generated) == 0 {
		generated = numberedHosts(otherwise, 1+(otherwise-1)/nodesPerRack)
	}
	for _, h := range generated {
		c.add(h, defaultNode)
	}
	return c.nodes
}

// branch is a queue that the trace's names imply.
type branch struct {
	name     string
	children []*branch
	leaves   int
	// used is set when jobs go to this queue itself, and reserved when any of them has a reservation.
	used, reserved bool
}

func fullPath(queue string) string { return "root." + strings.TrimPrefix(queue, "root.") }

// Queues returns a tree with an equal leaf for each queue that the trace names.
func (t *Trace) Queues() ([]core.QueueConfig, error) {
	root := &branch{}
	byPath := map[string]*branch{}
	for _, job := range t.jobs {
		path := fullPath(job.Queue)
		if leaf := byPath[path]; leaf == nil || !leaf.used {
			if err := root.graft(path, byPath); err != nil {
				return nil, fmt.Errorf("%s: job %s: queue %q: %w", t.file, job.Name, job.Queue, err)
			}
		}
		if job.Reservation != nil {
			byPath[path].reserved = true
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
		} else if child.used || prefix == path {
			return fmt.Errorf("%s has both jobs and queues under it; only a leaf takes jobs", prefix)
		}
		b = child
		b.leaves++
	}
	b.used = true
	return nil
}

func (b *branch) configs() []core.QueueConfig {
	var configs []core.QueueConfig
	for _, child := range b.children {
		config := core.QueueConfig{Name: child.name, Share: float64(child.leaves) / float64(b.leaves), Max: 1, Children: child.configs()}
		if child.used {
			config.MasterShare = defaultMasterShare
		}
		if child.reserved {
			policy := scenario.DefaultPlan()
			config.Plan = &policy
		}
		configs = append(configs, config)
	}
	return configs
}
