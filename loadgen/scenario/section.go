package scenario

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rmbench/rmbench/loadgen/text"
)

// holderPrefix begins a key that is not read, and so can hold anchors.
const holderPrefix = "x-"

// section is a mapping whose keys have been checked.
type section struct {
	value
	entries map[string]value
}

// section reads a mapping that may have these keys and no others.
func (v value) section(keys ...string) section {
	s := section{v, map[string]value{}}
	if v.present() {
		s.collect(v, keys)
	}
	return s
}

// switched reads a section whose presence turns something on. True stands for its defaults, and false for its absence.
func (v value) switched(keys ...string) (s section, on bool) {
	if v.present() && v.node.Kind == yaml.MappingNode {
		return v.section(keys...), true
	}
	expected := "true, false, or {key: value, ...} with keys among " + text.List(keys)
	on = scalar(v, false, expected, parseFlag) // which refuses no value, since that could mean either
	v.node = nil
	return v.section(), on
}

// collect adds the entries of from that s lacks, then those of its merge keys.
func (s section) collect(from value, keys []string) {
	if from.node.Kind != yaml.MappingNode {
		from.expected("{key: value, ...} with keys among " + text.List(keys))
		return
	}
	var own []string
	var merged []value
	for i := 0; i+1 < len(from.node.Content) && !s.failed(); i += 2 {
		key, node := s.child(s.path, from.node.Content[i]), from.node.Content[i+1]
		name := strings.ToLower(strings.TrimSpace(key.node.Value))
		switch {
		case key.node.ShortTag() == "!!merge":
			merged = append(merged, s.child(s.path, node).oneOrMore()...)
		case strings.HasPrefix(name, holderPrefix):
		case !slices.Contains(keys, name) && node.Anchor != "":
			key.fail("unknown key %.60q; the known ones are %s, and one that only holds an anchor begins with %s", key.node.Value, text.List(keys), holderPrefix)
		case !slices.Contains(keys, name):
			key.fail("unknown key %.60q; the known ones are %s", key.node.Value, text.List(keys))
		case slices.Contains(own, name):
			key.fail("the key %q is given twice", name)
		default:
			own = append(own, name)
			s.add(name, key.line, node)
		}
	}
	for _, other := range merged {
		s.collect(other, keys)
	}
}

// add keeps the first entry of a name. A section or a list with no value, as when its lines are commented out, counts as absent.
func (s section) add(name string, line int, node *yaml.Node) {
	if _, taken := s.entries[name]; taken {
		return
	}
	entry := s.child(s.pathTo(name), node)
	entry.line = line
	if entry.null() {
		entry.node, entry.blank = nil, true
	} else if s.source.written != nil {
		s.source.written[listPlace.ReplaceAllString(entry.path, "")] = true
	}
	s.entries[name] = entry
}

func (s section) pathTo(key string) string {
	if s.path == "" {
		return key
	}
	return s.path + "." + key
}

func (s section) get(key string) value {
	if v, ok := s.entries[key]; ok {
		return v
	}
	return value{source: s.source, path: s.pathTo(key), line: s.line}
}

func (s section) need(key string) value {
	v := s.get(key)
	if !v.present() {
		v.fail("missing, and it has no default")
	}
	return v
}
