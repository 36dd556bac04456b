package cli

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime/pprof"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/google/pprof/profile"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/folder"
	"github.com/rmbench/rmbench/loadgen/scenario"
	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/metered"
	"github.com/rmbench/rmbench/profiles"
)

var update = flag.Bool("update", false, "rewrite the files in testdata/locks")

// lockSample is holds, or with a holder waits, or with a holder and no time failed tries.
// Each has a wrapper's frame inside its function.
type lockSample struct {
	function, mode, holder string
	count                  int64
	time                   time.Duration
}

// lockProfile writes ten seconds of a program to locks.pprof in the working directory.
func lockProfile(t *testing.T, samples ...lockSample) {
	p := metered.NewProfile()
	p.DurationNanos = int64(10 * time.Second)
	p.SampleType = append(p.SampleType, &profile.ValueType{Type: metered.FailedTriesType, Unit: "count"})
	if len(samples) > 20 {
		p.Comments = []string{metered.OverheadComment + "2000000000"}
	}
	for i, s := range samples {
		added := &profile.Sample{Value: []int64{s.count, int64(s.time), 0, 0}, Label: map[string][]string{"mode": {s.mode}}}
		if s.holder != "" {
			added.Value, added.Label["holder"] = []int64{0, 0, s.count, int64(s.time)}, []string{s.holder}
		}
		for _, name := range []string{"example.com/app/locking.(*RWMutex).Lock", s.function, "main.main"} {
			id := uint64(len(p.Function) + 1)
			function := &profile.Function{ID: id, Name: name}
			location := &profile.Location{ID: id, Line: []profile.Line{{Function: function, Line: int64(i)}}}
			p.Function, p.Location = append(p.Function, function), append(p.Location, location)
			added.Location = append(added.Location, location)
		}
		added.Label[metered.LockLabel] = []string{"core.App.mu"}
		added.NumLabel = map[string][]int64{metered.InstancesLabel: {12}, metered.BusiestLabel: {20_000}, metered.HeldLabel: {3e9}}
		switch {
		case s.mode == "read" && s.function == allocateSite:
			added.Label[metered.LockLabel] = []string{"core.Ask.mu"}
		case s.holder == metered.Unknown:
			added.NumLabel[metered.StuckLabel] = []int64{s.count}
		}
		added.Value = append(added.Value, 0)
		if s.holder != "" && s.time == 0 {
			added.Value = []int64{0, 0, 0, 0, s.count}
		}
		p.Sample = append(p.Sample, added)
	}
	var encoded bytes.Buffer
	require.NoError(t, p.Write(&encoded))
	require.NoError(t, os.WriteFile("locks.pprof", encoded.Bytes(), 0o600))
}

const (
	allocateSite = "example.com/app/core.(*App).allocate"
	reportSite   = "example.com/app/web.(*Server).report"
	getterSite   = "example.com/app/core.(*Ask).isAllocated"
)

var contendedLocks = []lockSample{
	{allocateSite, "write", "", 9800, 8600 * time.Millisecond},
	{allocateSite, "read", "", 49_000, 100 * time.Millisecond},
	{reportSite, "read", "", 420, 210 * time.Millisecond},
	{"example.com/app/core.reallocate", "write", "", 10, time.Millisecond},
	{"example.com/app/admin.report", "read", "", 1, time.Millisecond},
	{reportSite, "read", allocateSite, 410, 3200 * time.Millisecond},
	{allocateSite, "write", reportSite, 380, 100 * time.Millisecond},
}

func crowdedLocks() (samples []lockSample) {
	name := func(i int) string {
		return fmt.Sprintf("example.com/app/cache.(*Shard[...]).%s%d", strings.Repeat("Évict", 12)+"\x1b", i)
	}
	for i := 1; i < 30; i++ {
		samples = append(samples, lockSample{name(i), "write", "", int64(i) * 1e9, time.Duration(i) * time.Hour},
			lockSample{name(i), "read", name(i + 1), int64(i) * 1e6, time.Duration(i) * time.Hour})
	}
	return samples
}

func TestLocksGolden(t *testing.T) {
	golden, err := filepath.Abs("testdata/locks")
	require.NoError(t, err)
	t.Chdir(t.TempDir())
	for name, test := range map[string]struct {
		flags   string
		samples []lockSample
	}{
		"contended.txt":  {"", contendedLocks},
		"contended.json": {"--format json", contendedLocks},
		"costs.yaml":     {"--as allocate=grant@application --as (*Server).report=Queue-Report --as admin.report=queue-report", contendedLocks},
		"crowded.txt":    {"", crowdedLocks()},
		"empty.txt":      {"", nil},
		"empty.json":     {"--format json", nil},
		"stuck.txt":      {"", []lockSample{{reportSite, "read", metered.Unknown, 3, 30 * time.Second}}},
		"tries.txt":      {"", []lockSample{contendedLocks[0], contendedLocks[2], {reportSite, "read", allocateSite, 730, 0}}},
		"rare.txt":       {"", []lockSample{contendedLocks[0], {reportSite, "read", allocateSite, 1, 300 * time.Millisecond}}},
		"quiet.txt":      {"", []lockSample{contendedLocks[0], {reportSite, "read", allocateSite, 9, 20 * time.Millisecond}}},
		"uncontended.txt": {"", []lockSample{
			contendedLocks[0], {getterSite, "read", "", 74_000_000, 700 * time.Millisecond}, {reportSite, "read", allocateSite, 9, 20 * time.Millisecond},
		}},
	} {
		lockProfile(t, test.samples...)
		got := succeed(t, "locks locks.pprof "+test.flags)
		if *update {
			require.NoError(t, os.WriteFile(filepath.Join(golden, name), []byte(got), 0o600))
		}
		want, err := os.ReadFile(filepath.Join(golden, name))
		require.NoError(t, err)
		assert.Equal(t, string(want), got, name)
		if test.flags == "" {
			assert.LessOrEqual(t, strings.Count(got, "\n"), 44, name)
			for line := range strings.SplitSeq(got, "\n") {
				assert.LessOrEqual(t, utf8.RuneCountInString(line), 100, line)
			}
		}
	}
}

// The first release of package metered wrote this file, of a program in which reload keeps eight handlers waiting.
func TestAProfileOfTheFirstFormatOpensWhole(t *testing.T) {
	const path = "testdata/locks/format1.pprof"
	var got, want profiles.Locks
	require.NoError(t, json.Unmarshal([]byte(succeed(t, "locks --format json", path)), &got))
	printedThen, err := os.ReadFile("testdata/locks/format1.json")
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(printedThen, &want))
	assert.Equal(t, want.Sites, got.Sites)
	assert.Equal(t, want.Waits, got.Waits)
	assert.Equal(t, "main.reload", got.Holders[0].Function)
	assert.Contains(t, succeed(t, "locks", path), "main.reload causes")
}

func TestLocksTestWritesAProfileAndPrintsOnlyItsReport(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("go.mod", []byte("module example.com/app\n\ngo 1.21\n"), 0o600))
	require.NoError(t, os.WriteFile("app_test.go", []byte(`package app
import ("sync"; "testing")
var mu sync.Mutex
func TestFail(t *testing.T) { mu.Lock(); mu.Unlock(); t.Error("on purpose") }`), 0o600))

	got := rmbench(t.Context(), "locks test -run Fail --format json . --test-locks --out=mine.pprof")
	assert.Equal(t, exitFailed, got.status)
	assert.Contains(t, got.stderr, "app_test.go:4: on purpose")
	assert.Contains(t, got.stdout, `"name": "app.mu"`)
	assert.Equal(t, succeed(t, "locks mine.pprof --format json"), got.stdout)
	assert.Contains(t, succeed(t, "locks mine.pprof"), "locks of dependencies")
	assert.Contains(t, succeed(t, "locks test --help"), "--test-locks")

	for _, flags := range []string{"--format xml", "--out", "--out missing/x.pprof", "--out app_test.go", "--out ."} {
		assert.Equal(t, exitBadInput, rmbench(t.Context(), "locks test "+flags).status, flags)
	}
	assert.NoFileExists(t, "locks.pprof")
}

func TestShortNamesKeepThePackage(t *testing.T) {
	for name, want := range map[string]string{
		"github.com/allegro/bigcache/v3.(*cacheShard).set": "bigcache.(*cacheShard).set",
		"gopkg.in/yaml%2ev3.(*parser).parse":               "yaml.(*parser).parse",
		"example.com/app/v2/core.Run.func1":                "core.Run.func1",
		"example.com/lru/v2.(*Cache[...]).Get":             "lru.(*Cache[...]).Get",
		"example.com/app.With[example.com/x.T]":            "app.With[example.com/x.T]",
		"main.run":                                         "main.run",
		"plan-step":                                        "plan-step",
	} {
		assert.Equal(t, want, shortName(name, nameWidth))
	}
}

func TestARunsHoldsAreCountedByLock(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, profiles.WriteLocks(dir, sample.Sample{Duration: 2, Locks: []sample.LockStat{
		{Class: "scheduler", Op: "plan-step", Acquisitions: 2, Hold: 0.136},
		{Class: "plan", Op: "plan-step", Acquisitions: 4, Hold: 0.001},
	}}))
	assert.Regexp(t, `plan-step +scheduler +write +136 ms +2 +68 ms`, succeed(t, "locks", filepath.Join(dir, "locks.pprof")))
}

func TestLocksRefusesOtherFilesAndBadMappings(t *testing.T) {
	t.Chdir(t.TempDir())
	lockProfile(t, contendedLocks...)
	whole, err := os.ReadFile("locks.pprof")
	require.NoError(t, err)
	files := map[string][]byte{"empty": nil, "text": []byte("version: 1\n"), "cut": whole[:len(whole)/2]}
	for _, kind := range []string{"mutex", "heap", "goroutine"} {
		var encoded bytes.Buffer
		require.NoError(t, pprof.Lookup(kind).WriteTo(&encoded, 0))
		files[kind] = encoded.Bytes()
	}
	for name, data := range files {
		require.NoError(t, os.WriteFile(name, data, 0o600))
	}
	for line, want := range map[string]string{
		"locks":           "FILE",
		"locks missing":   "missing",
		"locks empty":     "until metered.StopProfile is called",
		"locks text":      "not a pprof file; a lock profile comes from 'rmbench locks test'",
		"locks cut":       "cut short",
		"locks mutex":     "a mutex or block profile",
		"locks heap":      "a heap profile",
		"locks goroutine": "a goroutine profile",

		"locks locks.pprof --as allocate":                     "expected FUNCTION=OPERATION",
		"locks locks.pprof --as allocate=grnat":               "unknown operation",
		"locks locks.pprof --as allocate=grant@plan":          "its locks are queue",
		"locks locks.pprof --as alocate=grant":                "core.(*App).allocate",
		"locks locks.pprof --as report=queue-report":          "several functions",
		"locks locks.pprof --as allocate=grant --format json": "leave out --format",
		"run --cost-model locks.pprof":                        "--cost-model takes a cost model in YAML",
		"run --cost-model heap":                               "--cost-model takes a cost model in YAML",
	} {
		got := rmbench(t.Context(), line)
		assert.Equal(t, exitBadInput, got.status, line)
		assert.Contains(t, got.stderr, want, line)
		assert.Empty(t, got.stdout, line)
	}
}

func TestARunsLockProfileGivesItsCostsBack(t *testing.T) {
	const unit = 10 * time.Microsecond // a hold also has about a microsecond of rmbench's own
	declared := map[locking.Op]time.Duration{
		locking.OpHeartbeat: 5 * unit, locking.OpPropose: 8 * unit, locking.OpGrant: 40 * unit, locking.OpComplete: 15 * unit, locking.OpAsk: 20 * unit,
		locking.OpSubmit: 200 * unit, locking.OpCollect: 3 * unit, locking.OpScan: 500 * unit, locking.OpMark: 7 * unit, locking.OpKill: 30 * unit,
	}
	var costs, mappings string
	for op, cpu := range declared {
		costs += fmt.Sprintf(" --cost %s=%s", op, cpu)
		mappings += fmt.Sprintf(" --as %s=%s", op, op)
	}
	for _, strategy := range []string{"global", "rwlock"} {
		dir := t.TempDir()
		file := filepath.Join(dir, "locks.pprof")
		var run folder.RunObject
		require.NoError(t, json.Unmarshal([]byte(succeed(t,
			"run --scenario preemption-storm --nodes 270 --forecast-cores 4 --format json --strategy "+strategy+costs+" --profile", dir)), &run))

		model, err := scenario.ParseCostModel("made", []byte(succeed(t, "locks"+mappings, file)))
		require.NoError(t, err)
		for op, cpu := range declared {
			assert.InEpsilon(t, cpu, model.Table[op].CPU, 0.15, "%s under %s", op, strategy)
		}

		locks, err := profiles.ReadLocks(file)
		require.NoError(t, err)
		assert.True(t, locks.Forecast)
		var metered, profiled float64
		for _, lock := range run.Locks {
			metered += lock.Wait
		}
		for _, wait := range locks.Waits {
			profiled += wait.Seconds
		}
		assert.InEpsilon(t, metered, profiled, 0.001)
	}
}
