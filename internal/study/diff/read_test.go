package diff

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core/dispatch/sample"
)

// goTest is what go test prints, after the settings that benchtest puts in front.
func goTest(settings, body string) string {
	return settings + "goos: linux\npkg: example.com/p\ncpu: Example\n" + body + "PASS\n"
}

func resultsFile(settings, body string) string { return "goos: linux\n" + settings + body }

func TestMismatchedSettingsAreNamed(t *testing.T) {
	on := func(procs string) string { return lines("A"+procs, 4, 1, "grants/s") }
	body, forecast := on("-2"), lines("A/forecast-cores=8-2", 4, 1, "grants/s")
	for _, c := range []struct{ before, after, want string }{
		{goTest("", on("-16")), goTest("", body), "GOMAXPROCS: 16 against 2"},
		{goTest("", on("")), goTest("", body), "GOMAXPROCS: 1 against 2"},
		{resultsFile("gomaxprocs: 4\n", on("")), goTest("", body), "GOMAXPROCS: 4 against 2"},
		{goTest("", forecast), goTest("", strings.ReplaceAll(forecast, "-2", "-16")), ""},
		{goTest("", body), goTest("cost-scale: propose=50\n", body), "cost-scale: none against propose=50"},
		{goTest("cost-flat: scan\n", body), goTest("", body), "cost-flat: scan against none"},
		{goTest("", body), goTest("duration: 5s\n", body), "duration: none against 5s"},
		{goTest("", body), strings.Replace(goTest("", body), "linux", "darwin", 1), "goos: linux against darwin"},
		{resultsFile("duration: 1.5 s\nworkers: 1\ncosts: kill=1ms\n", on("")), goTest("duration: 1.5s\nworkers: 2\n", body), "workers: 1 against 2"},
		{goTest("", body+"    x_test.go:9: a log\n        workers: 3\ncommit: abc\n"+body), goTest("", body), ""},
		{goTest("", lines("B-2", 4, 1, "ns/op")) + goTest("speed: 2\n", body), goTest("", body), "speed: 2 against none"},
	} {
		var want []string
		if c.want != "" {
			want = []string{"the files differ in " + c.want}
		}
		assert.Equal(t, want, Mismatches(parse(t, c.before), parse(t, c.after)), c.before)
	}
}

func TestSamplesOfDifferentExperimentsAreNotPooled(t *testing.T) {
	body := lines("A", 3, 1, "grants/s")
	for joined, want := range map[string]string{
		resultsFile("costs: kill=1ms\n", body) + resultsFile("costs: kill=2ms\n", body): "r.txt:8: this sample of A cannot be pooled with that on line 3, since they differ in costs: kill=1ms against kill=2ms",
		goTest("costs: kill=1ms\n", body) + goTest("", body):                            "costs: kill=1ms against none",
		resultsFile("gomaxprocs: 2\n", body) + resultsFile("gomaxprocs: 8\n", body):     "GOMAXPROCS: 2 against 8",
		body + "unmetered: true\n" + body:                                               "unmetered: none against true",
	} {
		_, err := read([]byte(joined), "r.txt")
		assert.ErrorContains(t, err, want)
	}
	joined := parse(t, resultsFile("seed: 1\ncosts: kill=1ms\n", body)+"\ufeff"+resultsFile("seed: 4\ncosts: kill=1ms\n", body))
	assert.Equal(t, 1, gate.Compare(joined, joined).Tested)
}

func TestAFileThatIsCutAnywhereIsNotPassedInSilence(t *testing.T) {
	const result = "BenchmarkEvict-4   \t 1000000\t     201.0 ns/op\t      16 B/op\t       1 allocs/op"
	start := strings.TrimSuffix(goTest("", strings.Repeat(result+"\n", 4)), "PASS\n")
	for cut := 1; cut < len(result); cut++ {
		unread := parse(t, start+result[:cut]).Unread
		require.Len(t, unread, 1, "%q", result[:cut])
		assert.ErrorContains(t, unread[0], "r.txt:8: cannot read the result of")
	}
	for _, rest := range []string{"BenchmarkEvict-4\n" + goTest("", ""), "panic: nil map\n", "FAIL\n"} {
		assert.Len(t, parse(t, start+rest).Unread, 1, rest)
	}
	for _, whole := range []string{start, start + result} {
		file := parse(t, whole)
		assert.Empty(t, file.Unread)
		assert.Equal(t, []string{"r.txt: go test's output has no PASS, so it may have been cut short"}, file.Warnings)
	}
	assert.Empty(t, parse(t, start+"PASS").Warnings)
}

func TestStraySpacesBlankLinesAndColorsChangeNothing(t *testing.T) {
	clean := goTest("speed: 2\nUnit hits better=higher\n", lines("A", 6, 100, "hits"))
	untidy := parse(t, " "+strings.ReplaceAll(clean, "\n", "\x1b[0m \r\n\r\n \x1b[1;32m"))
	assert.Empty(t, untidy.Unread)
	assert.Empty(t, untidy.Warnings)
	assert.Empty(t, Mismatches(parse(t, clean), untidy))
	assert.Equal(t, Report{Tested: 1, Close: 1}, gate.Compare(untidy, untidy))
}

func TestALongSettingIsReadAndCompared(t *testing.T) {
	costs := "costs: " + strings.Repeat("kill=1ms,", 20_000)
	file := func(last string) *File { return parse(t, resultsFile(costs+last+"\n", lines("A", 4, 1, "grants/s"))) }
	assert.Empty(t, Mismatches(file("ask=1ms"), file("ask=1ms")))
	warnings := Mismatches(file("ask=1ms"), file("ask=2ms"))
	require.Len(t, warnings, 1)
	assert.Less(t, len(warnings[0]), 600)
}

func TestWhatWasNotTestedIsNamed(t *testing.T) {
	usual := strings.Repeat("BenchmarkA 1 5 ns/op 9 writes/s 3 grants 2 gomaxprocs\n", 4)
	file := parse(t, usual+"BenchmarkA 1 5 ns/op 1 p99-report-sec\n")
	assert.Equal(t, Report{Tested: 1, Close: 1, Sparse: []string{"A p99-report-sec"}, Undirected: []sample.Unit{"writes/s"}}, gate.Compare(file, file))

	declared := parse(t, "Unit writes/s better=higher\n"+usual)
	_, err := Unit(file, declared, "writes/s")
	require.NoError(t, err, "either file may give the direction")
	require.ErrorContains(t, CheckComparable(declared, parse(t, "Unit writes/s better=lower\n"+usual)), "make them agree")
	assert.Len(t, parse(t, "Unit writes/s better=higher\nUnit writes/s better=lower\n"+usual).Unread, 1)
}
