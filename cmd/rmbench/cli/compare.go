package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/compare"
	"github.com/rmbench/rmbench/internal/study/folder"
	"github.com/rmbench/rmbench/internal/study/report"
	"github.com/rmbench/rmbench/loadgen/input"
	"github.com/rmbench/rmbench/loadgen/scenarios"
)

const (
	maxCount = 1000
	maxProcs = 4096
)

type compareFlags struct {
	studyFlags
	count                        int
	metric                       sample.Unit
	nodes, workers, procs, cores axisFlag
	// quick is no flag: it says that this is the first look that plain compare gives, which takes under a minute.
	quick bool
}

func (s *session) compareCommand() *cobra.Command {
	var f compareFlags
	command := &cobra.Command{
		Use:   "compare",
		Short: "Find out which strategy is better, from interleaved samples",
		Long: `Compare takes interleaved samples of each strategy, each in a fresh process, and ranks the strategies by one metric.
It finds a winner or a tie, or says why the samples are inconclusive and what to change.
--nodes, --workers, --procs and --forecast-cores take lists, and every combination is run.`,
		Example: `  rmbench compare
  rmbench compare --scenario read-heavy --strategies global,rwlock --count 10
  rmbench compare --strategies global,global    # does this machine find differences where there are none?
  rmbench compare --scenario burst --workers 1,4,16 --procs 4,16,64
  rmbench compare --cost-model yarn --workers 16 --forecast-cores 2,8,32`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return s.compare(command.Context(), f) },
	}
	flags := command.Flags()
	f.add(flags)
	s.addVerboseFlag(flags)
	flags.Var(input.Count(&f.count), "count", "samples of each strategy (default 8: more if a large sweep needs them, and for the default scenario as many as fit a minute)")
	flags.Lookup("nodes").Value = &f.nodes
	flags.Lookup("workers").Value = &f.workers
	flags.Lookup("forecast-cores").Value = &f.cores
	flags.Var(input.Choice(&f.metric, sample.DirectedUnits()...), "metric",
		"the `UNIT` that ranks the strategies (default: the scenario's measure, else grants/s for a closed loop, else p99-worst-sec)")
	flags.Var(&f.procs, "procs", "GOMAXPROCS of the samples (default: this process's)")
	return command
}

func (s *session) compare(ctx context.Context, f compareFlags) error {
	study, err := s.planComparison(&f)
	if err != nil {
		return err
	}
	dir, release, err := claimFolder(f.out)
	if err != nil {
		return err
	}
	defer release()
	s.bar.estimate = true
	comparison := compare.Comparison{
		Study: study, Strategies: f.strategies, Quick: f.quick, Parallel: parallelRuns(study), Progress: s.bar.show,
		Save: paced(func() error { return report.Save(study, dir) }),
		Sample: func(ctx context.Context, run folder.Run) (sample.Sample, error) {
			taken, err := sampler{s, dir}.take(ctx, atPoint(f.options, run.Point), run, cmp.Or(run.Point.Procs, f.procs.first()))
			return taken.Sample, err
		},
	}
	return s.conduct(ctx, study, dir, comparison.Run)
}

// planComparison checks every point of the sweep before anything is measured.
func (s *session) planComparison(f *compareFlags) (*folder.Study, error) {
	axes := folder.Axes{Nodes: f.nodes.swept(), Workers: f.workers.swept(), Procs: f.procs.swept(), ForecastCores: f.cores.swept()}
	switch err := axes.Validate(); {
	case err != nil:
		return nil, input.Error{Err: err}
	case len(f.procs) > 0 && len(f.cores) > 0:
		return nil, input.Errorf("--procs is for measurements; a forecast has the cores of --forecast-cores, so give only one of them")
	case f.count > maxCount:
		return nil, input.Errorf("--count is %d; expected at most %d", f.count, maxCount)
	case len(f.procs) > 0 && slices.Max(f.procs) > maxProcs:
		return nil, input.Errorf("--procs has %d; expected at most %d", slices.Max(f.procs), maxProcs)
	}
	f.options.Nodes = f.nodes.first()
	f.options.Workers = f.workers.first()
	f.options.ForecastCores = f.cores.first()
	given := f.options
	run, err := s.resolveStudy(&f.studyFlags)
	if err != nil {
		return nil, err
	}
	for _, point := range axes.Points() {
		if _, err := s.resolve(atPoint(f.options, point)); err != nil {
			return nil, err
		}
	}
	study := folder.NewStudy(run, given, commandLine(s.args))
	study.Parameters.Metric = cmp.Or(f.metric, study.Parameters.Metric)
	if err := checkMetric(study.Parameters.Metric, f.options); err != nil {
		return nil, err
	}
	study.Machine.Procs = cmp.Or(f.procs.first(), study.Machine.Procs)
	study.Strategies, study.Axes = compare.Labels(f.strategies), axes
	describeStrategies(study, f.strategies)
	if cores := study.Machine.Cores; len(f.procs) > 0 && slices.Max(f.procs) > cores {
		s.warn(fmt.Sprintf("--procs %d is more than this machine's %d cores", slices.Max(f.procs), cores))
	}
	study.Count = cmp.Or(f.count, compare.DefaultCount(len(study.Strategies), axes))
	if enough := compare.LeastCount(len(study.Strategies), axes); study.Count < enough {
		s.warn(fmt.Sprintf("--count %d may be too few for intervals or a finding; %d gives both", study.Count, enough))
	}
	f.quick = f.count == 0 && given.Duration == 0 && len(axes.Points()) == 1 && !study.IsForecast() && isDefaultScenario(run)
	if f.quick {
		study.Count = compare.QuickCount(len(study.Strategies), run.Scenario.Duration)
	}
	return study, nil
}

func isDefaultScenario(run *input.Run) bool {
	return run.Options.Trace == "" && isBuiltin(run.Options.Scenario) && run.Scenario.Name == scenarios.Default
}

func atPoint(options input.Options, point folder.Point) input.Options {
	return options.With(input.Options{Nodes: point.Nodes, Workers: point.Workers, ForecastCores: point.ForecastCores})
}

// checkMetric refuses a metric that no sample could have.
func checkMetric(unit sample.Unit, options input.Options) error {
	ofProcess := []sample.Unit{sample.AllocsPerEvent, sample.AllocsPerGrant, sample.PeakRSS, sample.SetupTime}
	switch {
	case options.ForecastCores > 0 && slices.Contains(ofProcess, unit):
		return input.Errorf("a forecast has no %s; choose another --metric", unit)
	case options.Unmetered && (unit == sample.LockWait || unit == sample.LockHold || unit == sample.MaxBacklog):
		return input.Errorf("a run with --unmetered has no %s; choose another --metric", unit)
	}
	return nil
}

// axisFlag is a list of sizes, ascending and without repeats.
type axisFlag []int

func (f *axisFlag) Type() string { return "N,N" }

func (f *axisFlag) String() string { return strings.Trim(fmt.Sprint([]int(*f)), "[]") }

func (f *axisFlag) Set(text string) error {
	for item := range strings.SplitSeq(text, ",") {
		size, err := input.ParseCount(item)
		if err != nil {
			return fmt.Errorf("%w, or several with commas between them", err)
		}
		*f = append(*f, size)
	}
	slices.Sort(*f)
	*f = slices.Compact(*f)
	return nil
}

func (f *axisFlag) first() int {
	if len(*f) == 0 {
		return 0
	}
	return (*f)[0]
}

func (f *axisFlag) swept() []int {
	if len(*f) < 2 {
		return nil
	}
	return *f
}
