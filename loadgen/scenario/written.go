package scenario

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rmbench/rmbench/loadgen/text"
)

// Written returns the keys that a valid scenario file gives, with dots between their levels and
// without the places in lists, such as cluster.callers and queues.plan.window.
func Written(data []byte) map[string]bool {
	written := map[string]bool{}
	if root, err := document("", data, text.Scenario); err == nil {
		addKeys(written, "", root.node)
	}
	return written
}

func addKeys(written map[string]bool, prefix string, node *yaml.Node) {
	switch node.Kind {
	case yaml.AliasNode:
		addKeys(written, prefix, node.Alias)
	case yaml.SequenceNode:
		for _, item := range node.Content {
			addKeys(written, prefix, item)
		}
	case yaml.MappingNode:
		for pair := range slices.Chunk(node.Content, 2) {
			path := prefix + strings.ToLower(strings.TrimSpace(pair[0].Value))
			if pair[0].ShortTag() == "!!merge" || path == "queues.queues" {
				addKeys(written, prefix, pair[1])
				continue
			}
			written[path] = true
			addKeys(written, path+".", pair[1])
		}
	default:
	}
}
