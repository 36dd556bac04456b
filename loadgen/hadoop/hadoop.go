// Package hadoop reads Hadoop's own files: a capacity-scheduler.xml, a yarn-site.xml, and the
// traces and topologies of its Scheduler Load Simulator (SLS).
//
// A file that Hadoop would refuse, or would run only in part, is an error that
// names the line and the field. Settings that would change scheduling and are
// not modelled are named in one warning for each file. Where Hadoop's manual and
// its code disagree, the code is followed.
package hadoop

import (
	"fmt"
	"strings"

	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/loadgen/text"
)

// The largest files that are read, in bytes.
const (
	MaxXMLSize  = 32 << 20
	MaxJSONSize = 256 << 20
)

// The sizes that SLS gives to what has none.
var (
	defaultNode      = resource.Amount{Memory: 10240, VCores: 10}
	defaultContainer = resource.Amount{Memory: 1024, VCores: 1}
)

// decode returns a file's text, and refuses a file that is recognisably not of the wanted kind.
func decode(name string, data []byte, limit int, want text.Kind, expected string) ([]byte, error) {
	data, err := text.Decode(data, limit)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if kind := text.KindOf(data); kind != "" && kind != want {
		return nil, fmt.Errorf("%s: expected %s, found %s", name, expected, kind)
	}
	return data, nil
}

// notes gathers warnings, each with the queues, keys or jobs that it is about.
type notes struct {
	order    []string
	subjects map[string][]string
	seen     map[[2]string]bool
}

func (n *notes) add(subject, warning string) {
	if n.subjects == nil {
		n.subjects, n.seen = map[string][]string{}, map[[2]string]bool{}
	}
	known := n.subjects[warning]
	if len(known) == 0 {
		n.order = append(n.order, warning)
	}
	if pair := [2]string{warning, subject}; !n.seen[pair] {
		n.subjects[warning], n.seen[pair] = append(known, subject), true
	}
}

func (n *notes) warnings(file string) []string {
	var warnings []string
	for _, warning := range n.order {
		warnings = append(warnings, fmt.Sprintf("%s: %s: %s", file, warning, text.List(n.subjects[warning])))
	}
	return warnings
}

// unmodelled is the settings of one file that have no effect here, in the order they were met.
type unmodelled struct {
	names []string
	seen  map[string]bool
}

func (u *unmodelled) add(name string) {
	if u.seen == nil {
		u.seen = map[string]bool{}
	}
	if !u.seen[name] {
		u.seen[name] = true
		u.names = append(u.names, name)
	}
}

// warnings returns the one warning that names them, or none.
func (u *unmodelled) warnings(file string) []string {
	const most = 200
	if len(u.names) == 0 {
		return nil
	}
	list := strings.Join(u.names[:min(len(u.names), most)], ", ")
	if len(u.names) > most {
		list += fmt.Sprintf(" and %d more", len(u.names)-most)
	}
	return []string{fmt.Sprintf("%s: not modelled, so ignored: %s", file, list)}
}
