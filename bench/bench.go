// Package bench runs a scenario under a strategy: measured by [Run], in virtual
// time by [Simulate], or with every checker on by [Verify]. Package benchtest
// puts it under `go test -bench`.
package bench

import (
	"context"
	"io"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/runner"
)

// Sample is the result of one run, as `rmbench run --format json` prints it. Its fields are
// those of the JSON, capitalised: s.Verdict == "sustained", s.Metrics["p99-lag-sec"]. Only the
// curves, timelines and blame are laid out otherwise, alike for each place where work waits: s.Lags["dispatcher"].
type Sample = sample.Sample

// Run makes one measured run. An overloaded or invalid run is a result; a
// failed audit, a deadlock or a panic is an error, and has no figures.
// Memory is measured for the whole process, so nothing else should run beside it.
func Run(ctx context.Context, options Options) (Sample, error) {
	run, err := options.resolve()
	if err != nil {
		return Sample{}, err
	}
	return runner.Measure(ctx, run)
}

// Simulate plays a run on one goroutine in virtual time, and writes its journal.
// The same options give the same bytes under every strategy.
func Simulate(ctx context.Context, options Options, w io.Writer) error {
	run, err := options.resolve()
	if err != nil {
		return err
	}
	return runner.Simulate(ctx, run, w)
}

// Verified is how much [Verify] checked.
type Verified struct {
	// Events were handled concurrently, and Commits are the changes that were replayed through the model.
	Events, Commits int64
	// Interleavings are those of the Runs that were made in virtual time.
	Runs, Interleavings int
	// These count the rarer changes, when made concurrently. A check of what never happened proves nothing.
	Kills, Unmarks, Holds, Reservations, Lost int64
	// Conflicts are refused proposals. There are none under a single lock.
	Conflicts int64
}

// Verify checks a strategy by concurrent runs with the lock checker on: seeded interleavings in virtual time,
// and real runs with seeded yields. It replays their commits through a serial model, and audits each.
// Options that name no load get a suite of scenarios. It goes round, with the next seed and lane
// each time, until it has checked this many events or, for 0, for a few seconds.
func Verify(ctx context.Context, options Options, events int64) (Verified, error) {
	parsed, err := options.Parse()
	if err != nil {
		return Verified{}, err
	}
	verified, err := runner.Verify(ctx, parsed, events)
	return Verified(verified), err
}

// VerifyInterleaving replays the interleaving that an error of [Verify] names, given the same options.
func VerifyInterleaving(ctx context.Context, options Options, seed uint64) (Verified, error) {
	parsed, err := options.Parse()
	if err != nil {
		return Verified{}, err
	}
	verified, err := runner.VerifyInterleaving(ctx, parsed, seed)
	return Verified(verified), err
}
