package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/klauspost/cpuid/v2"
	"github.com/spf13/cobra"

	"github.com/rmbench/rmbench/bench"
	"github.com/rmbench/rmbench/internal/results"
)

const defaultStrategy = "global"

// runObject is what --format json prints.
type runObject struct {
	Version int `json:"version"`
	results.Sample
}

func (s *session) runCommand() *cobra.Command {
	var options bench.Options
	format := "table"
	command := &cobra.Command{
		Use:   "run",
		Short: "Measure one strategy once, and say why its dispatcher was late",
		Example: `  rmbench run --scenario reservation-pressure --strategy rwlock --profile p
  rmbench run --cost kill=200us --format json
  rmbench run --queues capacity-scheduler.xml --trace jobs.json --speed 100`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return s.run(command.Context(), options, format) },
	}
	flags := command.Flags()
	addLoadFlags(flags, &options)
	addSizeFlags(flags, &options)
	addUnmeteredFlag(flags, &options)
	flags.StringVar(&options.Strategy, "strategy", defaultStrategy, "the strategy's `NAME`, or "+results.NoScheduler+" for the harness alone")
	flags.Var(choiceFlag(&format, "table", "bench", "json"), "format", "how to print the result")
	flags.StringVar(&options.Profile, "profile", "", "write cpu, mutex, block, heap and lag profiles into `DIR`")
	return command
}

func (s *session) run(ctx context.Context, options bench.Options, format string) error {
	load, err := s.check(options)
	if err != nil {
		return err
	}
	options.Seed = &load.Seed
	bar := s.newProgress(false)
	bar.show(0, 1, fmt.Sprintf("%s under %s, %s", load.Scenario, options.Strategy, window(load.Duration)))
	sample, err := bench.Run(ctx, options)
	bar.clear()
	if err == nil {
		err = s.printSample(sample, options, load, format)
	}
	if err == nil && sample.Verdict == results.Invalid {
		err = fmt.Errorf("the run is invalid: %s", sample.Reason)
	}
	return withRepeat(err, commandLine(runArgs("run", options)))
}

func window(duration time.Duration) string {
	if duration == 0 {
		return "until the jobs end"
	}
	return "for " + results.Seconds(duration.Seconds())
}

func (s *session) printSample(sample results.Sample, options bench.Options, load bench.Load, format string) error {
	switch format {
	case "json":
		return json.NewEncoder(s.stdout).Encode(runObject{results.Version, sample})
	case "bench":
		if sample.Verdict == results.Overloaded {
			s.warn([]string{"overloaded: " + sample.Reason})
		}
		study := s.newStudy(options, load)
		study.Samples = []results.Sample{sample}
		if sample.Strategy != results.NoScheduler {
			study.Strategies = []string{sample.Strategy}
		}
		return study.WriteBench(s.stdout)
	}
	out := newPrinter(s.stdout)
	printSummary(out, sample)
	printBlame(out, "Why the dispatcher was late", sample.DispatcherLag)
	printBlame(out, "Why the scheduler workers were late", sample.SchedulerLag)
	printLocks(out, sample.Locks)
	if options.Profile != "" {
		out.section(fmt.Sprintf("Profiles are in %s. Profiling slows a run, so take timings without it.", options.Profile))
	}
	return out.flush()
}

// newStudy records the machine and the load.
func (s *session) newStudy(options bench.Options, load bench.Load) *results.Study {
	return &results.Study{
		Version: results.Version, Command: commandLine(s.args), Started: time.Now().UTC().Truncate(time.Second),
		Machine: results.ThisMachine(cpuid.CPU.BrandName),
		Parameters: results.Parameters{
			Scenario: load.Scenario, Nodes: load.Nodes, Reservations: load.Reservations, Seed: load.Seed,
			Duration: load.Duration.Seconds(), ClosedLoop: load.ClosedLoop,
			Workers: max(options.Workers, 1), PreemptOn: options.PreemptOn, Speed: options.Speed, Costs: options.Costs,
			Queues: options.Queues, Trace: options.Trace, Topology: options.Topology, Unmetered: options.Unmetered,
		},
	}
}

func printSummary(out *printer, sample results.Sample) {
	out.linef("%s under %s: %s", sample.Scenario, sample.Strategy, sample.Verdict)
	if sample.Reason != "" {
		out.row("Reason: " + sample.Reason)
	}
	if sample.HarnessBound {
		out.row("The load generator, not the scheduler, was the limit.")
	}
	out.linef("nodes %d, reservations %d, workers %d, GOMAXPROCS %d, preempt-on %s, seed %d, window %s",
		sample.Nodes, sample.Reservations, sample.Workers, sample.Procs, sample.PreemptOn, sample.Seed, results.Seconds(sample.Duration))
	printCosts(out, sample)
	out.row()
	for _, unit := range results.Units() {
		if value, ok := sample.Metrics[unit]; ok && unit != results.Overload {
			out.row("  "+unit.Label(), unit.Format(value))
		}
	}
}

func printCosts(out *printer, sample results.Sample) {
	if costs := sample.DeclaredCosts(); costs != "" {
		out.row("Declared costs: " + costs)
	}
}

const (
	causesShown = 3
	locksShown  = 5
)

func printBlame(out *printer, title string, blame results.Blame) {
	for i, cause := range blame.Top(causesShown) {
		if i == 0 {
			out.section(title)
		}
		out.row("  " + cause)
	}
}

func printLocks(out *printer, locks []results.LockStat) {
	if len(locks) == 0 {
		return
	}
	contended := slices.DeleteFunc(slices.Clone(locks), func(lock results.LockStat) bool { return lock.Contended == 0 })
	if len(contended) == 0 {
		out.section("No lock was contended.")
		return
	}
	slices.SortStableFunc(contended, func(a, b results.LockStat) int { return cmp.Compare(b.Wait, a.Wait) })
	out.section("Most contended locks")
	out.row("  lock", "taken by", "acquisitions", "contended", "waited", "held")
	for _, lock := range contended[:min(len(contended), locksShown)] {
		out.row("  "+lock.Class, lock.Op, humanize.Comma(lock.Acquisitions),
			fmt.Sprintf("%.1f%%", 100*float64(lock.Contended)/float64(lock.Acquisitions)),
			results.Seconds(lock.Wait), results.Seconds(lock.Hold))
	}
}
