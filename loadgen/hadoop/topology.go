package hadoop

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/loadgen/scenario"
)

// newNode returns a node of SLS's default size.
func newNode(rack, name string) scenario.Node {
	return scenario.Node{Name: name, Rack: cmp.Or(strings.Trim(rack, "/"), "default-rack"), Capacity: defaultNode}
}

func fullName(node scenario.Node) string { return node.Rack + "/" + node.Name }

// cluster is nodes that can be found by name.
type cluster struct {
	nodes  []scenario.Node
	byName map[string]core.NodeID
}

func newCluster(nodes []scenario.Node) *cluster {
	c := &cluster{nodes, make(map[string]core.NodeID, len(nodes))}
	for i, node := range nodes {
		c.byName[node.Name] = core.NodeID(i)
	}
	return c
}

// add returns a node's id, and whether it is new. One whose name is taken in another rack is called rack/name.
func (c *cluster) add(node scenario.Node) (id core.NodeID, isNew bool) {
	if id, taken := c.find(node); taken && c.nodes[id].Rack == node.Rack {
		return id, false
	} else if taken {
		node.Name = fullName(node)
	}
	c.byName[node.Name] = core.NodeID(len(c.nodes))
	c.nodes = append(c.nodes, node)
	return c.byName[node.Name], true
}

// find prefers the node in the same rack, and otherwise goes by its name alone.
func (c *cluster) find(node scenario.Node) (core.NodeID, bool) {
	if id, ok := c.byName[fullName(node)]; ok {
		return id, true
	}
	id, ok := c.byName[node.Name]
	return id, ok
}

// ReadTopology reads an SLS node file.
func (f *Files) ReadTopology(name string, data []byte) error {
	c, empty := newCluster(nil), 0
	err := f.readJSON(name, data, func(rack object) {
		rack.need("rack", "nodes")
		rackName := rack.name("rack", "")
		rack.items("nodes", func(place string, raw json.RawMessage) {
			if node := rack.child(place, raw); len(node.fields) > 0 {
				c.readNode(node, rackName)
			} else {
				empty++
			}
		})
		rack.finish()
	})
	if empty > 0 {
		f.Warnings = append(f.Warnings, fmt.Sprintf("%s: empty node objects were skipped: %d", name, empty))
	}
	if err == nil && len(c.nodes) == 0 {
		return fmt.Errorf(`%s: no nodes; expected objects such as {"rack": "r1", "nodes": [{"node": "n1"}]}`, name)
	}
	f.Nodes = c.nodes
	return err
}

func (c *cluster) readNode(o object, rack string) {
	o.need("node")
	node := newNode(rack, o.name("node", ""))
	node.Capacity = o.size("", defaultNode)
	_, isNew := c.add(node)
	if !isNew {
		o.fail("node", "%s is listed twice", fullName(node))
	}
	if len(c.nodes) > scenario.MaxNodes {
		o.fail("node", "the cluster passes the limit of %d nodes", scenario.MaxNodes)
	}
	o.finish()
}
