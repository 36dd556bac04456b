package scenario

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"

	"go.yaml.in/yaml/v3"

	"github.com/rmbench/rmbench/loadgen/text"
)

// document returns the top level of a file, which may have these keys. Its error ends with what was expected, since the
// fault may be that the file is of another kind.
func document(file *source, data []byte, expected string, keys ...string) (section, error) {
	root, err := onlyDocument(data)
	if err != nil {
		return section{}, fmt.Errorf("%s: %w (%s)", file.name, err, expected)
	}
	top := value{source: file}.child("", root).section(keys...)
	if top.failed() {
		return section{}, fmt.Errorf("%w (%s)", file.err, expected)
	}
	return top, nil
}

// onlyDocument passes over empty documents, such as a licence between two markers.
func onlyDocument(data []byte) (root *yaml.Node, err error) {
	if data, err = text.Decode(data, MaxFileSize); err != nil {
		return nil, err
	}
	decoder := yaml.NewDecoder(bytes.NewReader(bytes.ToValidUTF8(data, []byte("\uFFFD"))))
	for {
		var next yaml.Node
		if err := decoder.Decode(&next); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, explain(err, data)
		}
		switch {
		case next.Content[0].ShortTag() == "!!null":
		case root != nil:
			return nil, fmt.Errorf("line %d: a second YAML document; expected one in a file", next.Line)
		default:
			root = next.Content[0]
		}
	}
	if root == nil {
		return nil, errors.New("the file is empty")
	}
	if bytesLeft(root, 0, maxExpandedSize) < 0 {
		return nil, fmt.Errorf("with its aliases written out, the file passes the limit of %d MiB or of %d levels", maxExpandedSize>>20, maxNesting)
	}
	return root, nil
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
		if at := slip.pattern.FindIndex(data); at != nil && bytes.IndexByte(data, 0) < 0 { // binary data has them all
			return fmt.Errorf("%w (line %d %s)", err, 1+bytes.Count(data[:at[0]], []byte("\n")), slip.what)
		}
	}
	return err
}
