package scenario

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/docker/go-units"
	"go.yaml.in/yaml/v3"

	"github.com/rmbench/rmbench/loadgen/text"
)

// source is the file being read. It keeps the first error, so that the code
// that reads a section need not check after each field.
type source struct {
	name string
	err  error
	// written is [Overrides.Written].
	written map[string]bool
}

// listPlace matches a place in a list, or in the tree of queues.
var listPlace = regexp.MustCompile(`(\[\d+\]\.queues)*\[\d+\]`)

// value is one place in the file. Its readers take the default for a value
// that is absent, and return something harmless after an error.
type value struct {
	source *source
	path   string
	line   int
	// node is nil when the value is absent.
	node *yaml.Node
	// blank says that it is absent although its key is written.
	blank bool
}

func (v value) present() bool { return v.node != nil }

func (v value) failed() bool { return v.source.err != nil }

func (v value) fail(format string, args ...any) {
	if v.failed() {
		return
	}
	var place string
	if v.source.name != "" { // a flag's value has no file
		place = fmt.Sprintf("%s: line %d: ", v.source.name, v.line)
	}
	if v.path != "" {
		place += v.path + ": "
	}
	v.source.err = fmt.Errorf("%s%s", place, fmt.Sprintf(format, args...))
}

func (v value) expected(what string) {
	found := fmt.Sprintf("%.60q", v.node.Value)
	switch {
	case v.node.Kind == yaml.MappingNode:
		found = "keys and values"
	case v.node.Kind == yaml.SequenceNode:
		found = "a list"
	case v.null():
		found = "no value"
	}
	v.fail("expected %s, found %s", what, found)
}

func (v value) null() bool { return v.node.ShortTag() == "!!null" }

func (v value) child(path string, node *yaml.Node) value {
	line := node.Line
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	return value{source: v.source, path: path, line: line, node: node}
}

func (v value) list() []value {
	if !v.present() || v.null() || v.failed() {
		return nil
	}
	if v.node.Kind != yaml.SequenceNode {
		v.expected("a list")
		return nil
	}
	items := make([]value, len(v.node.Content))
	for i, node := range v.node.Content {
		items[i] = v.child(fmt.Sprintf("%s[%d]", v.path, i), node)
	}
	return items
}

// oneOrMore reads a list, whose brackets may be left off around a single item.
func (v value) oneOrMore() []value {
	if v.present() && !v.null() && v.node.Kind != yaml.SequenceNode {
		return []value{v}
	}
	return v.list()
}

// scalar reads a single value with parse, which reports whether it is what was expected.
func scalar[T any](v value, fallback T, expected string, parse func(string) (T, bool)) T {
	if v.blank { // unlike an empty section, it is more likely an unfinished edit than a wish for the default
		v.fail("expected %s, found no value", expected)
	}
	if !v.present() {
		return fallback
	}
	if v.node.Kind == yaml.ScalarNode && !v.null() {
		if parsed, ok := parse(strings.TrimSpace(v.node.Value)); ok {
			return parsed
		}
	}
	v.expected(expected)
	return fallback
}

func (v value) name(fallback string) string {
	return scalar(v, fallback, "a name of one line and at most "+strconv.Itoa(MaxName)+" bytes", func(s string) (string, bool) {
		return s, ValidName(s)
	})
}

func (v value) prose() string {
	v.blank = false
	return scalar(v, "", "text", func(s string) (string, bool) { return strings.Join(strings.Fields(s), " "), true })
}

func (v value) integer(fallback, least, most int) int {
	return scalar(v, fallback, fmt.Sprintf("a whole number from %d to %d", least, most), func(s string) (int, bool) {
		digits, base := digitsAndBase(s)
		n, err := strconv.ParseInt(digits, base, 64)
		return int(n), err == nil && int64(least) <= n && n <= int64(most)
	})
}

func (v value) seed(fallback uint64) uint64 {
	return scalar(v, fallback, "a whole number, zero or more", func(s string) (uint64, bool) {
		digits, base := digitsAndBase(s)
		n, err := strconv.ParseUint(digits, base, 64)
		return n, err == nil
	})
}

// digitsAndBase prepares a whole number for strconv. A leading zero does not make it octal.
func digitsAndBase(s string) (digits string, base int) {
	digits = strings.TrimPrefix(strings.ReplaceAll(strings.ToLower(s), "_", ""), "+")
	if hex, ok := strings.CutPrefix(digits, "0x"); ok {
		return hex, 16
	}
	return digits, 10
}

func parseUpTo(s string, most float64) (float64, bool) {
	n, err := strconv.ParseFloat(strings.TrimSpace(s), 64)
	return n, err == nil && 0 <= n && n <= most
}

func (v value) number(fallback, least, most float64) float64 {
	return scalar(v, fallback, fmt.Sprintf("a number from %v to %.0f", least, most), func(s string) (float64, bool) {
		n, ok := parseUpTo(s, most)
		return n, ok && n >= least
	})
}

func (v value) fraction(fallback float64) float64 { return v.number(fallback, 0, 1) }

// percent returns a percentage as a fraction.
func (v value) percent(fallback float64) float64 {
	return scalar(v, fallback, "a percentage from 0 to 100", func(s string) (float64, bool) {
		n, ok := parseUpTo(strings.TrimSuffix(s, "%"), 100)
		return n / 100, ok
	})
}

func (v value) duration(fallback, least time.Duration) time.Duration {
	expected := fmt.Sprintf("a time with a unit, such as 250ms or 2m, from %v to %.0fh", least, MaxTime.Hours())
	return scalar(v, fallback, expected, func(s string) (time.Duration, bool) {
		d, ok := parseDuration(s)
		return d, ok && least <= d && d <= MaxTime
	})
}

func parseDuration(s string) (time.Duration, bool) {
	d, err := time.ParseDuration(strings.ToLower(strings.ReplaceAll(s, " ", "")))
	return d, err == nil
}

var binaryUnit = regexp.MustCompile(`(?i)[kmgtp]i$`)

// memory returns MiB, rounded up. A bare number could be bytes or Hadoop's megabytes, so it is refused.
func (v value) memory(fallback, least int64) int64 {
	expected := fmt.Sprintf("a size with a unit, such as 512MiB or 8GiB, from %dMiB to %dTiB", least, MaxMemory>>20)
	return scalar(v, fallback, expected, func(s string) (int64, bool) {
		if binaryUnit.MatchString(s) { // as Kubernetes and Hadoop write it
			s += "B"
		}
		bytes, err := units.RAMInBytes(s)
		hasUnit := bytes == 0 || strings.ContainsFunc(s, unicode.IsLetter)
		return (bytes + units.MiB - 1) / units.MiB, err == nil && hasUnit && least*units.MiB <= bytes && bytes <= MaxMemory*units.MiB
	})
}

func (v value) flag(fallback bool) bool {
	return scalar(v, fallback, "true or false", parseFlag)
}

func parseFlag(s string) (b, ok bool) {
	err := (&yaml.Node{Kind: yaml.ScalarNode, Value: strings.ToLower(s)}).Decode(&b)
	return b, err == nil && s != ""
}

// choice returns the index of one of names. The first is the default.
func (v value) choice(names ...string) int {
	return scalar(v, 0, "one of "+text.List(names), func(s string) (int, bool) {
		i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, s) })
		return i, i >= 0
	})
}

// either reads one of two words, and reports whether it is the second.
func (v value) either(fallback bool, first, second string) bool {
	if !v.present() {
		return fallback
	}
	return v.choice(first, second) == 1
}
