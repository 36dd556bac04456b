package scenario

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/loadgen/text"
)

// Leaf is a queue that takes applications.
type Leaf struct {
	Path string
	// AliasPath is Path with the aliases of its queues. It is never printed or stored.
	AliasPath string
	*core.QueueConfig
	// Guarantee is its fraction of the cluster's memory.
	Guarantee float64
	// Limit is the most that it may use.
	Limit resource.Amount
}

// Usable reports whether generated load goes to the leaf without being told to.
func (l Leaf) Usable() bool { return !l.Stopped && l.Guarantee > 0 }

// Reservable reports whether the leaf has a plan.
func (l Leaf) Reservable() bool { return l.Plan != nil }

// Leaves returns the leaves of the queue tree, in the order of the file.
func (sc *Scenario) Leaves() []Leaf {
	total := sc.Capacity()
	return appendLeaves(nil, Leaf{Path: "root", AliasPath: "root", Guarantee: 1, Limit: total}, sc.Scheduler.Queues, total)
}

func appendLeaves(leaves []Leaf, parent Leaf, queues []core.QueueConfig, total resource.Amount) []Leaf {
	for i := range queues {
		q := &queues[i]
		here := Leaf{
			Path: parent.Path + "." + q.Name, AliasPath: parent.AliasPath + "." + cmp.Or(q.Alias, q.Name),
			QueueConfig: q, Guarantee: parent.Guarantee * q.Share, Limit: q.Maximum(parent.Limit),
		}
		if !q.Absolute.IsZero() {
			here.Guarantee = min(parent.Guarantee, resource.Amount{Memory: q.Absolute.Memory}.Share(total))
		}
		if len(q.Children) == 0 {
			leaves = append(leaves, here)
		}
		leaves = appendLeaves(leaves, here, q.Children, total)
	}
	return leaves
}

// Parent returns the path of a queue's parent, or "" for root. A name may be written like ${env.NAME}, whose dots part nothing.
func Parent(path string) string {
	end, braces := 0, 0
	for i := range len(path) {
		switch {
		case strings.HasPrefix(path[i:], "${") && strings.Contains(path[i:], "}"):
			braces++
		case path[i] == '}' && braces > 0:
			braces--
		case path[i] == '.' && braces == 0:
			end = i
		}
	}
	return path[:end]
}

// Paths returns the full path of each leaf.
func Paths(leaves []Leaf) []string {
	paths := make([]string, len(leaves))
	for i, leaf := range leaves {
		paths[i] = leaf.Path
	}
	return paths
}

// Filter returns the leaves that keep accepts.
func Filter(leaves []Leaf, keep func(Leaf) bool) []Leaf {
	return slices.DeleteFunc(slices.Clone(leaves), func(leaf Leaf) bool { return !keep(leaf) })
}

// queueTree holds the leaves at or under each queue's path.
type queueTree map[string][]Leaf

func newQueueTree(leaves []Leaf) queueTree {
	tree := queueTree{}
	for _, leaf := range leaves {
		for path, alias := leaf.Path, leaf.AliasPath; path != ""; path, alias = Parent(path), Parent(alias) {
			tree[path] = append(tree[path], leaf)
			if alias != path {
				tree[alias] = append(tree[alias], leaf)
			}
		}
	}
	return tree
}

// under reads a path, and returns the leaves at or under it and whether it is a leaf's own.
func (t queueTree) under(v value) (leaves []Leaf, isLeaf bool) {
	path := v.prose()
	leaves = t[path]
	if len(leaves) == 0 && !v.failed() {
		v.fail("unknown queue %.200q; the known leaves are %s", path, text.List(Paths(t["root"])))
	}
	return leaves, len(leaves) == 1 && (leaves[0].Path == path || leaves[0].AliasPath == path)
}

// leaf reads the path of one leaf.
func (t queueTree) leaf(v value) string {
	leaves, isLeaf := t.under(v)
	if v.failed() {
		return ""
	}
	if !isLeaf {
		v.expected("a leaf, such as " + leaves[0].Path)
	}
	return leaves[0].Path
}

// leaves reads the queues of generated load. A parent stands for its usable
// leaves, and no list for the whole tree's.
func (t queueTree) leaves(v value, reservable bool) []string {
	suitable := func(l Leaf) bool { return l.Usable() && (!reservable || l.Reservable()) }
	var chosen []Leaf
	if !v.present() {
		chosen = Filter(t["root"], suitable)
	}
	for _, item := range v.oneOrMore() {
		leaves, isLeaf := t.under(item)
		switch {
		case !isLeaf:
			leaves = Filter(leaves, suitable)
		case reservable && !leaves[0].Reservable():
			item.fail("%s is not reservable", leaves[0].Path)
		}
		chosen = append(chosen, leaves...)
		if len(chosen) > MaxQueues {
			v.fail("the list passes the limit of %d queues", MaxQueues)
			break
		}
	}
	if len(chosen) == 0 && reservable {
		v.fail("expected a reservable, running leaf with some capacity, and there is none")
	} else if len(chosen) == 0 {
		v.fail("expected a running leaf with some capacity, and there is none")
	}
	return Paths(chosen)
}
