package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/capacity"
	"github.com/rmbench/rmbench/internal/study/folder"
	"github.com/rmbench/rmbench/internal/study/report"
	"github.com/rmbench/rmbench/internal/study/search"
	"github.com/rmbench/rmbench/loadgen/input"
)

const defaultMaxLag = time.Duration(sample.LateAfter * float64(time.Second))

type capacityFlags struct {
	studyFlags
	vary               folder.Dimension
	maxLag, longWindow time.Duration
	maxMemory          byteSize
}

func newCapacityFlags() capacityFlags {
	return capacityFlags{vary: folder.VaryNodes, maxMemory: 2 * humanize.GiByte}
}

func (f *capacityFlags) addMaxLag(flags *pflag.FlagSet) {
	flags.Var(input.Duration(&f.maxLag), "max-lag", "the bound on the p99 of every queue (default: the scenario's max-lag, or "+defaultMaxLag.String()+")")
}

type byteSize uint64

func (b byteSize) String() string { return humanize.IBytes(uint64(b)) }

func parseByteSize(text string) (byteSize, error) {
	size, err := humanize.ParseBytes(text)
	if err != nil || size < humanize.MByte {
		return 0, errors.New("expected a size of 1MB or more with its unit, such as 2GiB")
	}
	return byteSize(size), nil
}

func (s *session) capacityCommand() *cobra.Command {
	f := newCapacityFlags()
	command := &cobra.Command{
		Use:   "capacity",
		Short: "Find the largest cluster that each strategy sustains",
		Long: `Capacity doubles the size, starting from --nodes or --reservations, until a run fails, and then bisects.
A run passes when it is sustained and every queue is within --max-lag at p99 (p99-worst-sec). The size that is
reported must also last --long-window. With no flags it takes several minutes.`,
		Example: `  rmbench capacity --strategies global,lockfree --max-lag 20ms
  rmbench capacity --scenario reservation-pressure --vary reservations --max-memory 8GiB
  rmbench capacity --cost-model yarn --workers 16 --forecast-cores 32`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return s.capacity(command.Context(), f) },
	}
	flags := command.Flags()
	f.add(flags)
	s.addVerboseFlag(flags)
	flags.Var(input.Choice(&f.vary, folder.VaryNodes, folder.VaryReservations), "vary", "what to increase")
	f.addMaxLag(flags)
	flags.Var(input.Duration(&f.longWindow), "long-window", "how long the reported size must last (default: the scenario's cycle, but at least "+
		longWindow.String()+" and, if measured, at most "+longestMeasured.String()+"; none if --duration is given)")
	flags.Var(input.Parsed(&f.maxMemory, "SIZE", parseByteSize), "max-memory", "start no run that is predicted to need more")
	return command
}

func (s *session) capacity(ctx context.Context, f capacityFlags) error {
	given := f.options
	run, start, err := s.resolveSearch(&f)
	if err != nil {
		return err
	}
	lengths, err := windowFlags{given.Duration, f.longWindow}.choose(run.Scenario, given.ForecastCores > 0)
	if err == nil && lengths.each > 0 {
		f.options.Duration = lengths.each
		run, err = s.resolve(f.options)
	}
	if err != nil {
		return err
	}
	dir, release, err := claimFolder(f.out)
	if err != nil {
		return err
	}
	defer release()
	study := folder.NewStudy(run, given, commandLine(s.args))
	for _, name := range f.strategies {
		if !slices.Contains(study.Strategies, name) {
			study.Strategies = append(study.Strategies, name)
		}
	}
	describeStrategies(study, study.Strategies)
	return s.conduct(ctx, study, dir, f.survey(study, start, lengths, sampler{s, dir}, 0).Run)
}

// resolveSearch validates the load, settles the bound, and returns the size to start from.
func (s *session) resolveSearch(f *capacityFlags) (run *input.Run, start int, err error) {
	run, err = s.resolveStudy(&f.studyFlags)
	if err != nil {
		return nil, 0, err
	}
	f.maxLag = cmp.Or(f.maxLag, run.Scenario.MaxLag, defaultMaxLag)
	start, err = f.start(run)
	if err == nil {
		_, err = s.resolve(f.atSize(start))
	}
	return run, start, err
}

// survey stores nothing, and takes no profiles, if the sampler has no folder. Zero procs leaves GOMAXPROCS as it is.
func (f capacityFlags) survey(study *folder.Study, start int, lengths windows, samples sampler, procs int) *capacity.Survey {
	return &capacity.Survey{
		Study: study, Progress: samples.bar.show, Parallel: parallelRuns(study), WriteLag: samples.writeLag,
		Rules: search.Rules{
			Vary: f.vary, Start: start, Seed: study.Parameters.Seed, Forecast: study.IsForecast(),
			MaxLag: f.maxLag, MaxMemory: uint64(f.maxMemory), LongWindow: lengths.long, CheckWindow: lengths.check,
			Accept: func(size int) error {
				_, err := input.Resolve(f.atSize(size))
				return err
			},
		},
		Save: paced(func() error {
			if samples.dir == "" {
				return nil
			}
			return report.Save(study, samples.dir)
		}),
		Sample: func(ctx context.Context, run folder.Run) (sample.Sample, error) {
			if run.Profile != "" && samples.dir == "" {
				return sample.Sample{}, nil
			}
			taken, err := samples.take(ctx, f.atSize(run.Size), run, procs)
			if taken.ForecastCores > 0 {
				taken.Metrics[sample.PeakRSS] = float64(taken.PeakMemory)
			}
			return taken.Sample, err
		},
	}
}

func (f capacityFlags) start(run *input.Run) (int, error) {
	switch {
	case run.ClosedLoop():
		return 0, input.Errorf("%s is closed-loop, so it has no lag to bound; use compare with a list of --nodes", run.Scenario.Name)
	case f.vary == folder.VaryNodes:
		return run.Nodes(), nil
	case run.Reservations() == 0:
		return 0, input.Errorf("--vary reservations: %s generates none; try --scenario reservation-pressure", run.Scenario.Name)
	}
	return run.Reservations(), nil
}

func (f capacityFlags) atSize(size int) input.Options {
	options := f.options
	if f.vary == folder.VaryNodes {
		options.Nodes = size
	} else {
		options.Reservations = size
	}
	return options
}
