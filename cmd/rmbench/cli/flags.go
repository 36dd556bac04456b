package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rmbench/rmbench/bench"
	"github.com/rmbench/rmbench/locking"
)

// value is a flag that is checked as it is parsed, so that a zero left in its target means "not given".
type value[T comparable] struct {
	target *T
	kind   string
	parse  func(string) (T, error)
}

func (v value[T]) Type() string { return v.kind }

func (v value[T]) String() string {
	var zero T
	if *v.target == zero {
		return ""
	}
	return fmt.Sprint(*v.target)
}

func (v value[T]) Set(text string) (err error) {
	*v.target, err = v.parse(strings.TrimSpace(text))
	return err
}

func parseCount(text string) (int, error) {
	count, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil || count <= 0 {
		return 0, errors.New("expected a whole number above zero")
	}
	return count, nil
}

func countFlag(target *int) pflag.Value { return value[int]{target, "N", parseCount} }

func durationFlag(target *time.Duration) pflag.Value {
	return value[time.Duration]{target, "D", func(text string) (time.Duration, error) {
		duration, err := time.ParseDuration(text)
		if err != nil || duration <= 0 {
			return 0, errors.New("expected a time above zero with its unit, such as 2s or 500ms")
		}
		return duration, nil
	}}
}

func speedFlag(target *float64) pflag.Value {
	return value[float64]{target, "X", func(text string) (float64, error) {
		speed, err := strconv.ParseFloat(text, 64)
		if err != nil || !(speed > 0) || math.IsInf(speed, 0) {
			return 0, errors.New("expected a number above zero")
		}
		return speed, nil
	}}
}

func seedFlag(target **uint64) pflag.Value {
	return value[*uint64]{target, "N", func(text string) (*uint64, error) {
		seed, err := strconv.ParseUint(text, 10, 64)
		if err != nil {
			return nil, errors.New("expected a whole number, zero or more")
		}
		return &seed, nil
	}}
}

func choiceFlag[T ~string](target *T, choices ...T) pflag.Value {
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = string(choice)
	}
	return value[T]{target, strings.Join(names, "|"), func(text string) (T, error) {
		for _, choice := range choices {
			if strings.EqualFold(text, string(choice)) {
				return choice, nil
			}
		}
		return "", errors.New("expected one of " + strings.Join(names, ", "))
	}}
}

func expectArgs(names ...string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) != len(names) {
			return fmt.Errorf("%s takes %s; got %q", command.Name(), strings.Join(names, " and "), args)
		}
		return nil
	}
}

// addLoadFlags adds the load flags other than --nodes and --workers, which compare takes as lists.
func addLoadFlags(flags *pflag.FlagSet, options *bench.Options) {
	flags.StringVar(&options.Scenario, "scenario", "", "a built-in scenario or a scenario file, by `NAME|FILE` (default preemption-storm, unless there is a trace)")
	flags.Var(countFlag(&options.Reservations), "reservations", "reservations active at once (default: the scenario's)")
	flags.Var(durationFlag(&options.Duration), "duration", "length of the measured window (default: the scenario's)")
	flags.Var(seedFlag(&options.Seed), "seed", "seed of the load (default: the scenario's)")
	flags.StringVar(&options.PreemptOn, "preempt-on", "", "the `LANE` that applies preemption events: dispatcher, scheduler or goroutine (default: the strategy's)")
	flags.StringVar(&options.Queues, "queues", "", "take the queues from this capacity-scheduler.xml `FILE`")
	flags.StringVar(&options.Trace, "trace", "", "play this SLS or SYNTH `FILE`, until its jobs end unless --duration is given")
	flags.StringVar(&options.Topology, "topology", "", "take the nodes from this SLS node `FILE`")
	flags.Var(speedFlag(&options.Speed), "speed", "play the load X times faster")
	flags.StringSliceVar(&options.Costs, "cost", nil, "add CPU work to an operation, as `OPERATION=DURATION`; may be repeated")
}

const (
	nodesUsage   = "nodes in the cluster; generated load grows in proportion (default: the scenario's)"
	workersUsage = "scheduler workers (default 1)"
)

func addSizeFlags(flags *pflag.FlagSet, options *bench.Options) {
	flags.Var(countFlag(&options.Nodes), "nodes", nodesUsage)
	flags.Var(countFlag(&options.Workers), "workers", workersUsage)
}

func addUnmeteredFlag(flags *pflag.FlagSet, options *bench.Options) {
	flags.BoolVar(&options.Unmetered, "unmetered", false, "turn off the lock meter and lag blame, to see what they cost")
}

// strategiesFlag is a list of registered strategies, in their own spelling.
type strategiesFlag []string

func (f *strategiesFlag) add(flags *pflag.FlagSet) {
	flags.Var(f, "strategies", "the strategies, in order (default: all)")
}

func (f *strategiesFlag) Type() string { return "A,B" }

func (f *strategiesFlag) String() string { return strings.Join(*f, ",") }

func (f *strategiesFlag) Set(text string) error {
	for name := range strings.SplitSeq(text, ",") {
		strategy, err := locking.Lookup(strings.TrimSpace(name))
		if err != nil {
			return err
		}
		*f = append(*f, strategy.Name)
	}
	return nil
}

func (f *strategiesFlag) names() []string {
	if len(*f) > 0 {
		return *f
	}
	var all []string
	for _, strategy := range locking.Strategies() {
		all = append(all, strategy.Name)
	}
	return all
}

// loadArgs turns options back into flags, but for the strategy, whose flag depends on the command.
func loadArgs(options bench.Options) []string {
	var args []string
	args = appendFlag(args, "scenario", options.Scenario)
	args = appendFlag(args, "queues", options.Queues)
	args = appendFlag(args, "trace", options.Trace)
	args = appendFlag(args, "topology", options.Topology)
	args = appendFlag(args, "nodes", options.Nodes)
	args = appendFlag(args, "reservations", options.Reservations)
	args = appendFlag(args, "duration", options.Duration)
	args = appendFlag(args, "speed", options.Speed)
	args = appendFlag(args, "workers", options.Workers)
	args = appendFlag(args, "preempt-on", options.PreemptOn)
	args = appendFlag(args, "profile", options.Profile)
	args = appendFlag(args, "unmetered", options.Unmetered)
	for _, cost := range options.Costs {
		args = appendFlag(args, "cost", cost)
	}
	if options.Seed != nil {
		args = append(args, fmt.Sprintf("--seed=%d", *options.Seed))
	}
	return args
}

func appendFlag[T comparable](args []string, name string, setting T) []string {
	var zero T
	if setting == zero {
		return args
	}
	return append(args, fmt.Sprintf("--%s=%v", name, setting))
}

func runArgs(command string, options bench.Options) []string {
	return append([]string{command, "--strategy=" + cmp.Or(options.Strategy, defaultStrategy)}, loadArgs(options)...)
}

func commandLine(args []string) string { return "rmbench " + shellescape.QuoteCommand(args) }

// withRepeat adds, to the failure of a run, the command that repeats it.
func withRepeat(err error, command string) error {
	if err == nil || isBadInput(err) || errors.Is(err, context.Canceled) || isSampleProcess() {
		return err
	}
	return fmt.Errorf("%w\nTo repeat the run: %s", err, command)
}
