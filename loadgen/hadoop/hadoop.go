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

	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/loadgen/scenario"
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

// Files is what Hadoop's files say. The zero value has read none.
type Files struct {
	// Seed, when not nil, replaces a SYNTH file's own.
	Seed *uint64
	// ReadIncluded, when not nil, reads the files that an XML file includes.
	ReadIncluded func(path string, limit int) ([]byte, error)
	// Nodes are those of the topology, and Trace is nil without a trace.
	Nodes []scenario.Node
	Trace *Trace
	// Warnings are about those two. [Files.Configure] has the warnings about the XML.
	Warnings []string

	queues, site xmlFile
}

// notModelled is the warning about settings that have no effect here.
const notModelled = "not modelled, so ignored"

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
		list := text.List(n.subjects[warning])
		if warning == notModelled { // any of them may be the one that matters
			list = text.ListUpTo(200, n.subjects[warning])
		}
		warnings = append(warnings, fmt.Sprintf("%s: %s: %s", file, warning, list))
	}
	return warnings
}
