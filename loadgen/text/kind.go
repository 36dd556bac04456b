package text

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"regexp"
)

// Kind is a kind of file that is easily given to the wrong flag, as a message names it.
type Kind string

// The kinds that have a flag of their own.
const (
	XML       Kind = "XML; a capacity-scheduler.xml goes to --queues"
	Trace     Kind = "an SLS or SYNTH trace, which goes to --trace"
	Topology  Kind = "an SLS topology, which goes to --topology"
	Scenario  Kind = "a scenario in YAML, which goes to --scenario"
	CostModel Kind = "a cost model in YAML, which goes to --cost-model"
)

const pprofFile = "a pprof profile; 'rmbench locks FILE --as FUNCTION=OPERATION' makes a cost model from a lock profile"

// pprofStart is the first ValueType message, which Go's runtime may put after the time.
var pprofStart = regexp.MustCompile(`(?s)^.{0,12}[\nZ]\x04\x08.\x10`)

var signatures = []struct {
	kind    Kind
	pattern *regexp.Regexp
}{
	{XML, regexp.MustCompile(`^\s*<[?!\w]`)},
	{"compressed data; unpack it first", regexp.MustCompile(`^(\x1f.\x08|PK\x03\x04)`)},
	{Trace, regexp.MustCompile(`(?s)^\s*[{[].*"(job\.\w[\w.]*|num[._]nodes|num_jobs|job_classes)"\s*:`)},
	{"a Rumen trace, which is not supported; Hadoop's rumen2sls.sh converts it", regexp.MustCompile(`(?s)^\s*[{[].*"jobID"\s*:`)},
	{Topology, regexp.MustCompile(`^[\s[]*\{\s*"(rack|nodes)"\s*:`)},
	{Scenario, regexp.MustCompile(`(?m)^(cluster|queues|workloads|events):`)},
}

// kindOf recognises decoded data by its beginning. It returns "" for anything else.
func kindOf(data []byte) Kind {
	head := data[:min(len(data), 4096)]
	if unpacked, err := gzip.NewReader(bytes.NewReader(data)); err == nil {
		data, _ = io.ReadAll(io.LimitReader(unpacked, 64)) // what could be read is enough
	}
	if pprofStart.Match(data) {
		return pprofFile
	}
	for _, signature := range signatures {
		if signature.pattern.Match(head) {
			return signature.kind
		}
	}
	return ""
}

// Decode is [Decode] for a file of this kind, which a message calls expected. It refuses one of another kind by name.
func (k Kind) Decode(data []byte, limit int, expected string) ([]byte, error) {
	data, err := Decode(data, limit)
	if found := kindOf(data); found != "" && found != k {
		return nil, fmt.Errorf("expected %s, found %s", expected, found)
	}
	return data, err
}
