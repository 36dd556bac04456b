package hadoop

import (
	"fmt"
	"strings"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/loadgen/scenario"
	"github.com/rmbench/rmbench/loadgen/text"
)

const defaultRack = "default-rack"

// host is a node as SLS names it.
type host struct{ rack, name string }

func newHost(rack, name string) host {
	rack = strings.Trim(rack, "/")
	if rack == "" {
		rack = defaultRack
	}
	return host{rack, name}
}

// parseHost reads /rack/host, in which the rack may have several levels or none.
func parseHost(location string) host {
	slash := strings.LastIndexByte(location, '/')
	return newHost(location[:slash+1], location[slash+1:])
}

func (h host) String() string { return h.rack + "/" + h.name }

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

// add reports whether the host is new. One whose name is taken in another rack is called rack/name.
func (c *cluster) add(h host, size resource.Amount) bool {
	name := h.name
	if id, taken := c.find(h); taken && c.nodes[id].Rack == h.rack {
		return false
	} else if taken {
		name = h.String()
	}
	c.byName[name] = core.NodeID(len(c.nodes))
	c.nodes = append(c.nodes, scenario.Node{Name: name, Rack: h.rack, Capacity: size})
	return true
}

// find prefers the node in the host's rack, and otherwise goes by its name alone.
func (c *cluster) find(h host) (core.NodeID, bool) {
	if id, ok := c.byName[h.String()]; ok {
		return id, true
	}
	id, ok := c.byName[h.name]
	return id, ok
}

// ReadTopology reads an SLS node file.
func ReadTopology(name string, data []byte) (nodes []scenario.Node, warnings []string, err error) {
	if data, err = decode(name, data, MaxJSONSize, text.Topology, "an SLS topology"); err != nil {
		return nil, nil, err
	}
	file, c, empty := &jsonFile{name: name}, newCluster(nil), 0
	err = file.each(data, func(rack object) {
		rack.need("rack", "nodes")
		rackName := rack.name("rack", "")
		rack.objects("nodes", func(node object) {
			if len(node.fields) == 0 {
				empty++
				return
			}
			node.need("node")
			h := newHost(rackName, node.name("node", ""))
			if !c.add(h, node.size("", defaultNode)) {
				node.fail("node", "%s is listed twice", h)
			}
			if len(c.nodes) > scenario.MaxNodes {
				node.fail("node", "the cluster passes the limit of %d nodes", scenario.MaxNodes)
			}
			node.finish()
		})
		rack.finish()
	})
	if err != nil {
		return nil, nil, err
	}
	if len(c.nodes) == 0 {
		return nil, nil, fmt.Errorf(`%s: no nodes; expected objects such as {"rack": "r1", "nodes": [{"node": "n1"}]}`, name)
	}
	warnings = append(file.ignored.warnings(name), file.notes.warnings(name)...)
	if empty > 0 {
		warnings = append(warnings, fmt.Sprintf("%s: empty node objects were skipped: %d", name, empty))
	}
	return c.nodes, warnings, nil
}
