// Package benchtest runs rmbench under `go test -bench`. A module that
// registers a strategy of its own gets the same benchmarks from a line each:
//
//	func TestMain(m *testing.M)           { benchtest.Main(m) }
//	func BenchmarkOperation(b *testing.B) { benchtest.Operations(b) }
//	func BenchmarkScenario(b *testing.B)  { benchtest.Scenarios(b) }
package benchtest

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
)

// defaultBenchtime replaces go test's second, with which six samples of each operation at two values of -cpu would take over five minutes.
const defaultBenchtime = "500ms"

// These outlive a benchmark.
var (
	// failed is needed because go test forgets a failure in any but the first repeat of -count.
	failed atomic.Bool
	// offered says that -bench matched Operations or Scenarios, and selected that it matched a benchmark below one of them.
	offered, selected atomic.Bool
)

// Main is for TestMain. It adds rmbench's flags, makes half a second the default of -benchtime, and exits with 1 if any run failed.
func Main(m *testing.M) {
	addFlags()
	flag.Parse()
	pattern := testFlag("bench")
	if pattern != "" {
		if err := errors.Join(setTestFlags(), writeHeader()); err != nil {
			fmt.Fprintln(os.Stderr, "rmbench:", err)
			os.Exit(2)
		}
	}
	status := m.Run()
	if status == 0 && failed.Load() {
		fmt.Println("FAIL: a run failed; see above")
		status = 1
	}
	if status == 0 && !selected.Load() {
		status = explainNoMatch(os.Stderr, pattern, offered.Load())
	}
	os.Exit(status)
}

func setTestFlags() error {
	var errs []error
	if !isSet("test.benchtime") {
		errs = append(errs, flag.Set("test.benchtime", defaultBenchtime))
	}
	for _, name := range []string{"bench", "skip"} {
		errs = append(errs, flag.Set("test."+name, respell(testFlag(name))))
	}
	return errors.Join(errs...)
}

// beginBenchmark is called before a benchmark's first sample. Go begins that one before it has set GOMAXPROCS to the first value of -cpu.
func beginBenchmark() {
	selected.Store(true)
	for text := range strings.SplitSeq(testFlag("cpu"), ",") {
		if procs, err := strconv.Atoi(strings.TrimSpace(text)); err == nil {
			runtime.GOMAXPROCS(procs)
			return
		}
	}
}

// must fails the benchmark, which then reports nothing.
func must(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		failed.Store(true)
		b.Fatal(err)
	}
}
