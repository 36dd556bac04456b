package scenario

import (
	"slices"
	"strconv"

	"github.com/rmbench/rmbench/core/resource"
)

// nodeGroup is like nodes, which fill their racks one after another.
type nodeGroup struct {
	count, racks int
	size         resource.Amount
}

// readNodes returns the cluster, and how much larger it is than the one the file's load was written for.
func (o Overrides) readNodes(v value) ([]Node, growth) {
	var groups []nodeGroup
	var count int
	var capacity resource.Amount
	for _, item := range v.oneOrMore() {
		s := item.section("count", "racks", "memory", "vcores")
		group := nodeGroup{count: s.get("count").integer(1, 1, MaxNodes), size: readSize(s)}
		group.racks = s.get("racks").integer(1, 1, group.count)
		count += group.count
		if count > MaxNodes {
			s.get("count").fail("the cluster passes the limit of %d nodes", MaxNodes)
		}
		capacity = capacity.Add(group.size.Times(int64(group.count)))
		groups = append(groups, group)
	}
	given := o.Nodes
	if len(given) == 0 && count == 0 {
		given = o.DefaultNodes
		if len(given) == 0 {
			v.fail("expected at least one group of nodes, such as [{count: 4, memory: 8GiB, vcores: 8}]")
		}
	}
	switch {
	case v.failed():
		return nil, unchanged
	case count == 0:
		return resizeNodes(given, o.NodeCount), unchanged
	case len(given) > 0:
		nodes := resizeNodes(given, o.NodeCount)
		return nodes, growth{float64(len(nodes)) / float64(count), 1 / capacity.Share(capacityOf(nodes))}
	case o.NodeCount > 0:
		factor := float64(o.NodeCount) / float64(count)
		return buildNodes(groups, count, o.NodeCount), growth{factor, factor}
	}
	return buildNodes(groups, count, count), unchanged
}

// buildNodes makes want nodes, in the proportions of groups that have count between them.
func buildNodes(groups []nodeGroup, count, want int) []Node {
	nodes := make([]Node, 0, want)
	var passed, firstRack int
	for _, group := range groups {
		// Rounding the running total makes the groups add up exactly.
		passed += group.count
		size := (passed*want+count/2)/count - len(nodes)
		racks := min(size, scaleCount(group.racks, float64(size)/float64(group.count)))
		for i := range size {
			rack := firstRack + i*racks/size
			nodes = append(nodes, Node{Name: "node" + strconv.Itoa(len(nodes)), Rack: "rack" + strconv.Itoa(rack), Capacity: group.size})
		}
		firstRack += racks
	}
	return nodes
}

// resizeNodes returns the first want of nodes, or adds copies of them in racks of their own. Zero keeps the size.
func resizeNodes(nodes []Node, want int) []Node {
	if want == 0 {
		return slices.Clone(nodes)
	}
	resized := make([]Node, want)
	for i := range resized {
		resized[i] = nodes[i%len(nodes)]
		if round := i / len(nodes); round > 0 {
			suffix := "+" + strconv.Itoa(round)
			resized[i].Name += suffix
			resized[i].Rack += suffix
		}
	}
	return resized
}

// Capacity returns the total of the nodes that are in the cluster at the start.
func (sc *Scenario) Capacity() resource.Amount { return capacityOf(sc.Nodes) }

func capacityOf(nodes []Node) resource.Amount {
	var total resource.Amount
	for _, node := range nodes {
		if !node.Absent {
			total = total.Add(node.Capacity)
		}
	}
	return total
}
