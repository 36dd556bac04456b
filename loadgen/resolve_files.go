package loadgen

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/loadgen/hadoop"
	"github.com/rmbench/rmbench/loadgen/input"
	"github.com/rmbench/rmbench/loadgen/scenario"
	"github.com/rmbench/rmbench/loadgen/text"
)

// traceOnly is the scenario of a trace that comes without one: every default, Hadoop's costs, and no other load.
const traceOnly = "{expects: [grants], cost-model: yarn}"

// loader puts one scenario together from the files that the flags name.
type loader struct {
	input.Options
	overrides scenario.Overrides
	// queues, site and trace are nil without their flags.
	site   *hadoop.Site
	queues *hadoop.Queues
	trace  *hadoop.Trace
	// queueWarnings are those of the latest call to scheduler.
	warnings, queueWarnings []string
	// obstacle is why load that was moved to other queues cannot preempt there, or empty.
	obstacle string
}

func (l *loader) describe() (*scenario.Scenario, error) {
	l.overrides = scenario.Overrides{NodeCount: l.Nodes, Reservations: l.Reservations}
	if err := l.readHadoopFiles(); err != nil {
		return nil, err
	}
	file, err := l.scenarioFile()
	if err != nil {
		return nil, err
	}
	sc, err := l.parse(file)
	if err != nil {
		return nil, err
	}
	if l.Scenario == "" && (l.queues != nil || l.site != nil) {
		sc.Expects.Preemptions = false // whether their settings lead to kills is for the user to find out
	}
	l.warnOfPreemption(sc)
	l.warnOfSizes(sc)
	l.warnings = append(l.queueWarnings, l.warnings...)
	if l.trace == nil {
		return sc, nil
	}
	if sc.LeadIn > 0 {
		l.warn("%s: its lead-in is left out, since a trace is measured from its first job", sc.Name)
	}
	sc.LeadIn, sc.Duration = 0, 0
	warnings, err := l.trace.AddTo(sc)
	l.warnings = append(l.warnings, warnings...)
	return sc, err
}

func (l *loader) readHadoopFiles() error {
	files := []struct {
		flag, path string
		limit      int
		read       func(data []byte) (warnings []string, err error)
	}{
		{"--queues", l.Queues, hadoop.MaxXMLSize, func(data []byte) (_ []string, err error) {
			l.queues, err = hadoop.ReadQueues(l.Queues, data)
			return nil, err
		}},
		{"--yarn-site", l.YarnSite, hadoop.MaxXMLSize, func(data []byte) (_ []string, err error) {
			l.site, err = hadoop.ReadSite(l.YarnSite, data)
			return nil, err
		}},
		{"--topology", l.Topology, hadoop.MaxJSONSize, func(data []byte) (warnings []string, err error) {
			l.overrides.Nodes, warnings, err = hadoop.ReadTopology(l.Topology, data)
			return warnings, err
		}},
		{"--trace", l.Trace, hadoop.MaxJSONSize, func(data []byte) (warnings []string, err error) {
			l.trace, warnings, err = hadoop.ReadTrace(l.Trace, data, l.Seed)
			return warnings, err
		}},
	}
	for _, file := range files {
		if file.path == "" {
			continue
		}
		data, err := readInput(file.path, file.limit)
		if err != nil {
			return fmt.Errorf("%s: %w", file.flag, err)
		}
		warnings, err := file.read(data)
		if err != nil {
			return err
		}
		l.warnings = append(l.warnings, warnings...)
	}
	if l.site != nil && l.queues != nil {
		l.queues = l.site.With(l.queues)
	}
	if l.trace != nil && l.Topology == "" {
		l.overrides.DefaultNodes = l.trace.Nodes(l.Nodes)
	}
	return nil
}

func (l *loader) scenarioFile() (scenarioFile, error) {
	if l.Scenario != "" || l.trace == nil {
		return readScenarioFile(cmp.Or(l.Scenario, DefaultScenario))
	}
	if len(l.overrides.Nodes)+len(l.overrides.DefaultNodes) == 0 {
		return scenarioFile{}, fmt.Errorf("%s: no nodes; give --topology or --nodes, or container.host, num.nodes or num_nodes in the trace", l.Trace)
	}
	return scenarioFile{name: l.Trace, data: []byte(traceOnly)}, nil
}

// parse reads the scenario. A user's file may name the queues of the XML; a
// built-in one, or a copy of one, names its own, and its load is moved.
func (l *loader) parse(file scenarioFile) (*scenario.Scenario, error) {
	if file.builtin {
		sc, err := l.overrides.Parse(file.name, file.data)
		switch {
		case err != nil || l.queues == nil && l.trace == nil && l.site == nil:
			return sc, err
		case l.queues == nil && l.trace == nil:
			return sc, l.replaceSettings(sc)
		}
		return sc, l.replaceQueues(sc)
	}
	sc, err := l.parseOnNewQueues(file)
	if err == nil || l.queues == nil {
		return sc, err
	}
	sc, errOnOwnQueues := l.overrides.Parse(file.name, file.data)
	if errOnOwnQueues != nil || namesQueueInEvents(sc) {
		return nil, err
	}
	l.warn("%s: its load does not suit the queues of %s as written, so it is spread over their leaves", file.name, l.Queues)
	return sc, l.replaceQueues(sc)
}

func (l *loader) parseOnNewQueues(file scenarioFile) (*scenario.Scenario, error) {
	draft, err := l.overrides.ParseCluster(file.name, file.data)
	if err != nil {
		return nil, err
	}
	if draft.Scheduler, err = l.scheduler(draft.Scheduler, draft.Capacity()); err != nil {
		return nil, err
	}
	return draft.ParseLoad()
}

func namesQueueInEvents(sc *scenario.Scenario) bool {
	for _, e := range sc.Events {
		if e.Queue != "" {
			return true
		}
	}
	return false
}

// scheduler returns the XML's queues and settings, or else own, with the trace's queues if it has none and the site's settings.
func (l *loader) scheduler(own core.Config, total resource.Amount) (config core.Config, err error) {
	if l.queues != nil {
		own, l.queueWarnings, err = l.queues.Configure(own, total)
		return own, err
	}
	if l.trace != nil && len(own.Queues) == 0 {
		own.Queues, err = l.trace.Queues()
	}
	if l.site != nil && err == nil {
		own, l.queueWarnings, err = l.site.Configure(own)
	}
	return own, err
}

// replaceSettings gives a built-in scenario the site's settings, and leaves its load where it is.
func (l *loader) replaceSettings(sc *scenario.Scenario) (err error) {
	if sc.Scheduler, err = l.scheduler(sc.Scheduler, sc.Capacity()); err != nil {
		return err
	}
	l.adaptDefault(sc)
	if sc.Reservations != nil && !slices.ContainsFunc(sc.Leaves(), scenario.Leaf.Reservable) {
		return fmt.Errorf("%s: reservations are turned off, and %s needs them; choose another scenario", l.YarnSite, sc.Name)
	}
	return checkWith(sc, l.YarnSite)
}

func (l *loader) replaceQueues(sc *scenario.Scenario) (err error) {
	borrowed := borrowersGuarantee(sc)
	if l.queues == nil {
		sc.Scheduler.Queues = nil
	}
	if sc.Scheduler, err = l.scheduler(sc.Scheduler, sc.Capacity()); err != nil {
		return err
	}
	l.adaptDefault(sc)
	source := cmp.Or(l.Queues, l.Trace)
	if err := spread(sc, borrowed); err != nil {
		return fmt.Errorf("%s: %w", source, err)
	}
	if sc.Expects.Preemptions && sc.Scheduler.Preemption != nil {
		l.obstacle = provokePreemption(sc)
	}
	return checkWith(sc, source)
}

// adaptDefault fits the default scenario to Hadoop's files, since a user who gave only those did not ask for reservations.
func (l *loader) adaptDefault(sc *scenario.Scenario) {
	if p := sc.Scheduler.Preemption; p != nil && sc.Name == DefaultScenario {
		// The window still opens just before the second round that can kill.
		usual := scenario.DefaultPreemption()
		sc.LeadIn += (p.KillAfter+p.Interval-1)/p.Interval*p.Interval + p.Interval - usual.KillAfter - usual.Interval
		sc.LeadIn = max(sc.LeadIn, 0)
	}
	if l.Scenario == "" && l.Reservations == 0 && !slices.ContainsFunc(openLeaves(sc), scenario.Leaf.Reservable) {
		l.warn("%s: no queue is reservable, so %s runs without its reservations", cmp.Or(l.Queues, l.YarnSite), sc.Name)
		sc.Reservations, sc.Expects.Reservations = nil, false
	}
}

func checkWith(sc *scenario.Scenario, source string) error {
	if err := sc.Check(); err != nil {
		return fmt.Errorf("%s with %s: %w", sc.Name, source, err)
	}
	return nil
}

// warnOfPreemption says before the run that Hadoop's files keep a scenario from doing what it is for.
func (l *loader) warnOfPreemption(sc *scenario.Scenario) {
	if !sc.Expects.Preemptions || l.queues == nil && l.site == nil && l.obstacle == "" {
		return
	}
	const format = "%s: %s, so %s is not expected to preempt, without which its verdict is invalid; use --scenario steady, which needs no preemption"
	if o, found := policyObstacle(sc); found {
		l.warn(format, cmp.Or(l.YarnSite, l.Queues), o.cause, sc.Name)
	} else if l.obstacle != "" {
		l.warn(format, cmp.Or(l.Queues, l.Trace), l.obstacle, sc.Name)
	}
}

// warnOfSizes names load that Hadoop would give larger containers. Only a trace's are rounded.
func (l *loader) warnOfSizes(sc *scenario.Scenario) {
	step := sc.Scheduler.MinAllocation
	if sc.Scheduler.MemoryOnly {
		step.VCores = 0
	}
	var sizes []resource.Amount
	for _, w := range sc.Workloads {
		sizes = append(sizes, w.Size, w.Master)
	}
	for _, e := range sc.Events {
		sizes = append(sizes, e.Task.Size)
		if e.Kind == scenario.Submit {
			sizes = append(sizes, e.Amount)
		}
	}
	if sc.Burst != nil {
		sizes = append(sizes, sc.Burst.Size)
	}
	if sc.Reservations != nil {
		sizes = append(sizes, sc.Reservations.Size)
	}
	if slices.ContainsFunc(sizes, func(size resource.Amount) bool { return size.RoundUp(step) != size }) {
		l.warn("%s: its containers keep their sizes, which Hadoop would round up to the minimum allocation of %s", sc.Name, sizeText(step))
	}
}

func (l *loader) warn(format string, args ...any) {
	l.warnings = append(l.warnings, fmt.Sprintf(format, args...))
}

// readInput refuses a pipe, which would be empty when a run reads it again.
func readInput(path string, limit int) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && info.Mode()&fs.ModeNamedPipe != 0 {
		return nil, fmt.Errorf("%s is a pipe; expected a file, because each run reads it again", path)
	}
	return text.ReadFile(path, limit)
}
