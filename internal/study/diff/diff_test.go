package diff

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/rmbench/rmbench/core/dispatch/sample"
)

var gate = Gate{MaxRegression: 0.1}

func parse(t *testing.T, text string) *File {
	file, err := read([]byte(text), "r.txt")
	require.NoError(t, err)
	return file
}

// lines writes n samples that spread over a few percent.
func lines(name string, n int, value float64, unit string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "Benchmark%s \t1\t%g %s\n", name, value*(1+float64(i)/200), unit)
	}
	return text.String()
}

func TestOutcomes(t *testing.T) {
	for _, c := range []struct {
		header, unit  string
		before, after float64
		want          Outcome
	}{
		{"", "p99-lag-sec", 1, 1.2, Regressed},
		{"", "p99-lag-sec", 1, 1.08, ""},
		{"", "p99-lag-sec", 1, 0.5, Improved},
		{"", "grants/s", 100, 50, Regressed},
		{"", "grants/s", 100, 200, Improved},
		{"", "preemptions", 100, 200, ""},
		{"", "ns/op", 0, 200, Regressed},
		{"", "MB/s", 200, 100, Regressed},
		{"Unit hits better=higher\n", "hits", 200, 100, Regressed},
	} {
		report := gate.Compare(parse(t, c.header+lines("A", 6, c.before, c.unit)), parse(t, lines("A", 6, c.after, c.unit)))
		var got Outcome
		for _, change := range report.Changes {
			got = change.Outcome
		}
		assert.Equal(t, c.want, got, "%+v", c)
		assert.Empty(t, report.Missing)
	}
}

func TestUnmatchedBenchmarks(t *testing.T) {
	floor := lines("A/strategy=no-scheduler", 3, 1, "ns/op")
	before := lines("Gone", 6, 1, "ns/op") + lines("Few", 6, 1, "ns/op") + lines("Changed", 6, 1, "grants/s") + floor
	after := lines("New", 6, 1, "ns/op") + lines("Few", 3, 9, "ns/op") + lines("Changed", 6, 1, "events/s") + floor
	assert.Equal(t, Report{Missing: []string{"Changed grants/s", "Gone"}, Added: []string{"Changed events/s", "New"}, TooFew: []string{"Few"}},
		gate.Compare(parse(t, before), parse(t, after)))
}

func TestGoTestOutputMatchesAResultsFile(t *testing.T) {
	goTest := "goos: linux\npkg: example.com/bench\nBenchmarkA\n" + lines("A/strategy=b-8", 6, 2, "p99-lag-sec") + "PASS\nok  \texample.com/bench\t1.0s\n"
	report := gate.Compare(parse(t, lines("A/strategy=b", 6, 1, "p99-lag-sec")), parse(t, goTest))
	assert.Equal(t, 1, report.Regressions())
}

func TestProcsAndPackagesStayApart(t *testing.T) {
	file := parse(t, "pkg: p\n"+lines("A-2", 6, 1, "ns/op")+lines("A-4", 6, 1, "ns/op")+"pkg: q\n"+lines("A-2", 6, 1, "ns/op"))
	assert.Equal(t, 3, gate.Compare(file, file).Tested)
}

func TestChosenMetrics(t *testing.T) {
	before := parse(t, strings.Repeat("BenchmarkA 1 5 ns/op 3 allocs/op\n", 6))
	after := parse(t, strings.Repeat("BenchmarkA 1 5 ns/op 4 allocs/op\n", 6))
	assert.Equal(t, 1, gate.Compare(before, after).Regressions())
	unit, err := Unit(before, after, " ns/op")
	require.NoError(t, err)
	assert.Equal(t, Report{Tested: 1, Close: 1}, Gate{Units: []sample.Unit{unit}}.Compare(before, after))
	_, err = Unit(before, after, "lag")
	assert.ErrorContains(t, err, "allocs/op, sec/op")
}

func TestManyNoisyMetrics(t *testing.T) {
	const benchmarks, tries = 500, 20
	random := rand.New(rand.NewPCG(1, 2))
	// The first benchmark is scaled, and varies by 10%; the rest vary by 50%.
	noisy := func(samples int, scale float64) [][]float64 {
		values := make([][]float64, 1+benchmarks)
		for range samples {
			values[0] = append(values[0], scale*math.Exp(0.1*random.NormFloat64()))
			for i := 1; i <= benchmarks; i++ {
				values[i] = append(values[i], math.Exp(0.5*random.NormFloat64()))
			}
		}
		return values
	}
	changes := func(before, after [][]float64) []Change {
		var metrics []metric
		for i := range before {
			metrics = append(metrics, metric{benchmark: "Noise", unit: sample.P99Lag, better: sample.Lower, before: before[i], after: after[i]})
		}
		metrics[0].benchmark = "Planted"
		var report Report
		gate.judgeAll(metrics, &report)
		return report.Changes
	}
	for _, samples := range []int{6, 10} {
		falseAlarms, found := 0, 0
		for range tries {
			alarm := 0
			for _, change := range changes(noisy(samples, 1), noisy(samples, 2)) {
				if change.Outcome == Regressed && change.Benchmark == "Planted" {
					found++
				} else if change.Outcome == Regressed {
					alarm = 1
				}
			}
			falseAlarms += alarm
		}
		assert.LessOrEqual(t, falseAlarms, tries/10, "%d samples", samples)
		assert.GreaterOrEqual(t, found, tries*9/10, "%d samples", samples)
	}
}

func TestFilesSavedOnWindows(t *testing.T) {
	clean := lines("A", 2, 1, "grants/s")
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	require.NoError(t, err)
	for _, text := range []string{crlf, "\ufeff" + crlf, utf16} {
		assert.Equal(t, parse(t, clean), parse(t, text))
	}
}

func TestBadFiles(t *testing.T) {
	_, err := read([]byte("PASS\n"), "r.txt")
	require.ErrorContains(t, err, "r.txt has no benchmark results")
	_, err = read([]byte("\nBenchmarkA 1 NaN ns/op\n"), "r.txt")
	require.ErrorContains(t, err, "r.txt:2: sec/op is NaN")
}

func FuzzRead(f *testing.F) {
	f.Add("Unit x better=lower\npkg: p\n" + lines("A/b=c-2", 5, 1, "x"))
	f.Fuzz(func(t *testing.T, text string) {
		if file, err := read([]byte(text), "r.txt"); err == nil {
			report := gate.Compare(file, file)
			assert.Empty(t, report.Changes)
			assert.Empty(t, report.Missing)
		}
	})
}

func TestOverloadFailsWhateverMetricsAreChosen(t *testing.T) {
	file := func(overloaded int) *File {
		return parse(t, strings.Repeat(fmt.Sprintf("BenchmarkA 1 5 events/s %d overloaded\n", overloaded), 4))
	}
	assert.Equal(t, 1, Gate{0.1, []sample.Unit{sample.EventRate}}.Compare(file(0), file(1)).Regressions())
}

func TestTiesDoNotHideARegression(t *testing.T) {
	sizes := func(large, small int) *File {
		return parse(t, "Unit nodes better=higher\n"+strings.Repeat("BenchmarkA 1 4000 nodes\n", large)+strings.Repeat("BenchmarkA 1 2000 nodes\n", small))
	}
	for want, report := range map[Outcome]Report{
		Regressed: gate.Compare(sizes(4, 0), sizes(1, 7)),
		Improved:  gate.Compare(sizes(1, 7), sizes(4, 0)),
	} {
		require.Len(t, report.Changes, 1)
		assert.Equal(t, want, report.Changes[0].Outcome)
		assert.InDelta(t, 0.020, report.Changes[0].P, 0.0005)
	}
}

func TestAnExactUnitNeedsOneSample(t *testing.T) {
	const exact = "Unit size better=lower assume=exact\n"
	before := parse(t, exact+"BenchmarkA 1 100 size\n")
	report := gate.Compare(before, parse(t, "BenchmarkA 1 120 size\n"))
	assert.Equal(t, Report{Tested: 1, Changes: []Change{{Benchmark: "A", Unit: "size", Old: 100, New: 120, Ratio: 1.2, Exact: true, Outcome: Regressed}}}, report)
	assert.Equal(t, Report{Tested: 1, Close: 1}, gate.Compare(before, parse(t, "BenchmarkA 1 105 size\n")))

	mixed := parse(t, exact+"BenchmarkA 1 100 size 5 ns/op\n")
	assert.Equal(t, Report{Tested: 1, Close: 1, TooFew: []string{"A"}}, gate.Compare(mixed, mixed))
}

func TestAForecastIsNotSetAgainstAMeasurement(t *testing.T) {
	measured, forecast := lines("S/nodes=4/strategy=a", 6, 1, "ns/op"), lines("S/nodes=4/forecast-cores=8/strategy=a", 6, 1, "ns/op")
	require.ErrorContains(t, CheckComparable(parse(t, measured), parse(t, forecast)), "OLD is a measurement and NEW is a forecast")
	require.ErrorContains(t, CheckComparable(parse(t, forecast), parse(t, measured)), "OLD is a forecast and NEW is a measurement")
	require.NoError(t, CheckComparable(parse(t, forecast), parse(t, forecast)))
	require.NoError(t, CheckComparable(parse(t, measured), parse(t, measured+forecast)), "their names keep them apart")
}

func TestWhatCannotBeReadIsNamed(t *testing.T) {
	const good = "BenchmarkQuiet-4\t1000\t100 ns/op\n"
	for text, want := range map[string]string{
		"BenchmarkNoisy-4   \t2026/01/02 10:00:00 opening\n    1000\t200 ns/op\n": "r.txt:2: cannot read the result of BenchmarkNoisy-4",
		"BenchmarkNoisy-4   \t\r\n    1000\t200 ns/op\r\n":                        "BenchmarkNoisy-4",
		"BenchmarkNoisy\nopening...BenchmarkNoisy-4 \t1000\t200 ns/op\n":          "r.txt:3: cannot read the result of BenchmarkNoisy",
		"BenchmarkCut-4 1 0.2":                          "BenchmarkCut-4",
		"12:00:01 BenchmarkStamped 1 0.2 p99-lag-sec\n": "r.txt:2: cannot read the result of BenchmarkStamped",
		"--- FAIL: BenchmarkBroken\n":                   "BenchmarkBroken",
		"FAIL\texample.com/p [build failed]\n":          "example.com/p failed",
	} {
		unread := parse(t, good+text).Unread
		require.Len(t, unread, 1, text)
		assert.ErrorContains(t, unread[0], want)
	}
	assert.Empty(t, parse(t, "Benchmarking the store now\nBenchmarkQuiet\nBenchmarkQuiet/sub  \n"+good+"--- BENCH: BenchmarkQuiet-4\n--- SKIP: BenchmarkSlow\nPASS\n").Unread)
}

func TestANoisyMetricIsNotCalledClose(t *testing.T) {
	before := parse(t, lines("Calm", 6, 100, "ns/op")+lines("Wild", 3, 100, "ns/op")+lines("Wild", 3, 300, "ns/op"))
	after := parse(t, lines("Calm", 6, 101, "ns/op")+lines("Wild", 3, 90, "ns/op")+lines("Wild", 3, 500, "ns/op"))
	report := gate.Compare(before, after)
	assert.Equal(t, []int{1, 1, 0}, []int{report.Close, report.CannotTell, report.Regressions()})
	require.Len(t, report.Changes, 1)
	assert.Equal(t, CannotTell, report.Changes[0].Outcome)
}
