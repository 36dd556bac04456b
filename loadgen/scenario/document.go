package scenario

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rmbench/rmbench/loadgen/text"
)

// document returns the root of the file's one YAML document.
func document(name string, data []byte, want text.Kind) (value, error) {
	what, _, _ := strings.Cut(string(want), ",")
	data, err := want.Decode(data, MaxFileSize, what)
	if err != nil {
		return value{}, err
	}
	var first, second yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(bytes.ToValidUTF8(data, []byte("\uFFFD"))))
	if err := decoder.Decode(&first); errors.Is(err, io.EOF) {
		return value{}, fmt.Errorf("the file is empty; expected %s", what)
	} else if err != nil {
		return value{}, explain(err, data)
	}
	for {
		if err := decoder.Decode(&second); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return value{}, explain(err, data)
		}
		if second.Content[0].ShortTag() != "!!null" {
			return value{}, fmt.Errorf("line %d: a second YAML document; expected one in a file", second.Line)
		}
	}
	if bytesLeft(&first, 0, maxExpandedSize) < 0 {
		return value{}, fmt.Errorf("with its aliases written out, the file passes the limit of %d MiB or of %d levels", maxExpandedSize>>20, maxNesting)
	}
	return value{source: &source{name: name}}.child("", first.Content[0]), nil
}

// bytesLeft charges node to a budget, following aliases, which may form a cycle. It is negative past a limit.
func bytesLeft(node *yaml.Node, depth, budget int) int {
	const punctuation = 2
	budget -= len(node.Value) + punctuation
	if budget < 0 || depth > maxNesting {
		return -1
	}
	if node.Kind == yaml.AliasNode {
		return bytesLeft(node.Alias, depth+1, budget)
	}
	for _, child := range node.Content {
		budget = bytesLeft(child, depth+1, budget)
	}
	return budget
}

// slips are what editors and pasting leave in a file. The parser's errors do not name them.
var slips = []struct {
	what    string
	pattern *regexp.Regexp
}{
	{"is indented with a tab; use spaces", regexp.MustCompile(`(?m)^ *\t[ \t]*[^#\s]`)},
	{"has a no-break space; use a plain one", regexp.MustCompile(`(?m)^[^#\n]*\x{A0}`)},
	{"is a Markdown fence; remove it", regexp.MustCompile("(?m)^```")},
}

// explain adds a likely cause to a syntax error.
func explain(err error, data []byte) error {
	for _, slip := range slips {
		if at := slip.pattern.FindIndex(data); at != nil {
			return fmt.Errorf("%w (line %d %s)", err, 1+bytes.Count(data[:at[0]], []byte("\n")), slip.what)
		}
	}
	return err
}
