package input

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/loadgen/hadoop"
	"github.com/rmbench/rmbench/loadgen/scenario"
	"github.com/rmbench/rmbench/loadgen/scenarios"
	"github.com/rmbench/rmbench/loadgen/text"
)

// traceOnly is the scenario of a trace that comes without one: every default, Hadoop's costs, and no other load.
const traceOnly = "{expects: [grants], cost-model: yarn}"

// loader puts one scenario together from the files that the flags name.
type loader struct {
	Options
	files hadoop.Files
	// xmlWarnings are those of the latest call to scheduler.
	warnings, xmlWarnings []string
	// written becomes [Run.Written].
	written map[string]bool
	// adapted becomes [Run.Adapted].
	adapted string
}

func (l *loader) hasXML() bool { return l.Queues != "" || l.YarnSite != "" }

func (l *loader) describe() (*scenario.Scenario, error) {
	if err := checkRanges(l.Options); err != nil {
		return nil, err
	}
	if err := l.readHadoopFiles(); err != nil {
		return nil, err
	}
	sc, err := l.parse()
	if err != nil {
		return nil, err
	}
	l.warnOfSizes(sc)
	if l.Trace == "" {
		return sc, nil
	}
	if sc.LeadIn > 0 {
		l.warn("%s: its lead-in is left out, since a trace is measured from its first job", sc.Name)
	}
	sc.LeadIn, sc.Duration = 0, 0
	warnings, err := l.files.Trace.AddTo(sc)
	l.warnings = append(l.warnings, warnings...)
	return sc, err
}

func (l *loader) readHadoopFiles() error {
	for _, file := range []struct {
		flag, path, format string
		limit              int
		read               func(name string, data []byte) error
	}{
		{"queues", l.Queues, "a capacity-scheduler.xml", hadoop.MaxXMLSize, l.files.ReadQueues},
		{"yarn-site", l.YarnSite, "a yarn-site.xml", hadoop.MaxXMLSize, l.files.ReadSite},
		{"topology", l.Topology, "an SLS topology in JSON", hadoop.MaxJSONSize, l.files.ReadTopology},
		{"trace", l.Trace, "an SLS or SYNTH trace in JSON", hadoop.MaxJSONSize, l.files.ReadTrace},
	} {
		if file.path == "" {
			continue
		}
		l.files.ReadIncluded = func(path string, limit int) ([]byte, error) { return l.Files.ReadIncluded(file.flag, path, limit) }
		data, err := l.Files.Read(file.flag, file.path, file.limit)
		if err != nil {
			return fmt.Errorf("--%s: %w", file.flag, err)
		}
		if err := file.read(file.path, data); err != nil {
			return fmt.Errorf("%w (--%s takes %s)", err, file.flag, file.format)
		}
	}
	return nil
}

// parse reads the scenario. A user's file may name the queues of the XML; a
// built-in one, or a copy of one, names its own, and its load is moved.
func (l *loader) parse() (*scenario.Scenario, error) {
	onOwnQueues := scenario.Overrides{Nodes: l.files.Nodes, NodeCount: l.Nodes, Reservations: l.Reservations}
	if l.Trace != "" && l.Topology == "" {
		onOwnQueues.DefaultNodes = l.files.Trace.Nodes(l.Nodes)
	}
	onNewQueues := onOwnQueues
	onNewQueues.Scheduler = l.scheduler
	if l.Trace != "" && l.Scenario == "" {
		if l.Topology == "" && len(onNewQueues.DefaultNodes) == 0 {
			return nil, fmt.Errorf("%s: no nodes; give --topology or --nodes, or container.host, num.nodes or num_nodes in the trace", l.Trace)
		}
		return onNewQueues.Parse(l.Trace, []byte(traceOnly))
	}
	if name, ok := scenarios.Lookup(cmp.Or(l.Scenario, scenarios.Default)); ok {
		data, _ := scenarios.File(name) // it is known
		sc, err := onOwnQueues.Parse(name, data)
		if err != nil || !l.hasXML() && l.Trace == "" {
			return sc, err
		}
		return sc, l.adapt(sc)
	}
	data, err := l.Files.Read("scenario", l.Scenario, scenario.MaxFileSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("unknown scenario %q; expected a file or one of %s", l.Scenario, text.List(scenarios.Names()))
	} else if err != nil {
		return nil, fmt.Errorf("--scenario: %w", err)
	}
	l.written = map[string]bool{}
	onNewQueues.Written, onOwnQueues.Written = l.written, l.written
	sc, err := onNewQueues.Parse(l.Scenario, data)
	if err == nil || l.Queues == "" {
		return sc, err
	}
	sc, errOnOwnQueues := onOwnQueues.Parse(l.Scenario, data)
	if errOnOwnQueues != nil || hasEvent(sc, func(e scenario.Event) bool { return e.Queue != "" }) {
		return nil, err
	}
	l.warn("%s: its load does not suit the queues of %s as written, so it is spread over their leaves", l.Scenario, l.Queues)
	return sc, l.adapt(sc)
}

func (l *loader) scheduler(own core.Config, total resource.Amount) (config core.Config, err error) {
	config, l.xmlWarnings, err = l.files.Configure(own, total)
	return config, err
}

// warnOfSizes names load that Hadoop would give larger containers. Only a trace's are rounded.
func (l *loader) warnOfSizes(sc *scenario.Scenario) {
	step, rounded := sc.Counted(sc.Scheduler.MinAllocation), false
	sc.EachDemand(func(d scenario.Demand) { rounded = rounded || d.Size.RoundUp(step) != d.Size })
	if rounded {
		l.warn("%s: its containers keep their sizes, which Hadoop would round up to the minimum allocation of %s", sc.Name, scenario.SizeText(step))
	}
}

func (l *loader) warn(format string, args ...any) {
	l.warnings = append(l.warnings, fmt.Sprintf(format, args...))
}
