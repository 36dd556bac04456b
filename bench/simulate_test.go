package bench_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/bench"
	"github.com/rmbench/rmbench/loadgen/scenarios"
	"github.com/rmbench/rmbench/locking"
)

var updateGolden = flag.Bool("update", false, "rewrite the journals in testdata/golden")

const goldenDir = "testdata/golden"

// TestGolden plays each NAME.yaml, with NAME.xml as its queues and NAME.json as its trace if they
// exist, and expects NAME.jsonl. After -update, check each changed journal against its scenario's comment.
func TestGolden(t *testing.T) {
	if testing.Short() {
		t.Skip("it is slow, and runs one goroutine at a time")
	}
	files, err := filepath.Glob(filepath.Join(goldenDir, "*.yaml"))
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		stem := strings.TrimSuffix(file, ".yaml")
		t.Run(filepath.Base(stem), func(t *testing.T) {
			require.True(t, strings.HasPrefix(textOf(t, file), "# "), "a case opens by saying what must happen")
			options := goldenOptions(stem)
			if *updateGolden {
				require.NoError(t, os.WriteFile(stem+".jsonl", []byte(journalOf(t, options)), 0o600))
			}
			assertEveryStrategyWrites(t, textOf(t, stem+".jsonl"), options)
		})
	}
}

func TestBuiltinJournalsDependOnTheSeedAndNotTheStrategy(t *testing.T) {
	if testing.Short() {
		t.Skip("it is slow, and runs one goroutine at a time")
	}
	require.NotEmpty(t, scenarios.All())
	for _, builtin := range scenarios.All() {
		t.Run(builtin.Name, func(t *testing.T) {
			seed := uint64(1)
			options := bench.Options{Scenario: builtin.Name, Nodes: 32, Duration: 2 * time.Second, Seed: &seed}
			journal := journalOf(t, options)
			require.Contains(t, journal, `"event":"grant"`)
			assertEveryStrategyWrites(t, journal, options)

			if builtin.Name != "burst" { // which draws nothing at random
				seed++
				assert.NotEqual(t, journal, journalOf(t, options), "with another seed")
			}
		})
	}
}

func TestFilesSavedOnWindowsGiveTheSameJournal(t *testing.T) {
	const name, byteOrderMark = "hadoop-files", "\uFEFF"
	clean, saved := filepath.Join(goldenDir, name), filepath.Join(t.TempDir(), name)
	for _, extension := range []string{".yaml", ".xml", ".json"} {
		text := byteOrderMark + strings.ReplaceAll(textOf(t, clean+extension), "\n", "\r\n")
		require.NoError(t, os.WriteFile(saved+extension, []byte(text), 0o600))
	}
	assert.Equal(t, textOf(t, clean+".jsonl"), journalOf(t, goldenOptions(saved)))
}

func goldenOptions(stem string) bench.Options {
	ifPresent := func(path string) string {
		if _, err := os.Stat(path); err != nil {
			return ""
		}
		return path
	}
	return bench.Options{Scenario: stem + ".yaml", Queues: ifPresent(stem + ".xml"), Trace: ifPresent(stem + ".json")}
}

func assertEveryStrategyWrites(t *testing.T, want string, options bench.Options) {
	t.Helper()
	require.NotEmpty(t, locking.Strategies())
	for _, strategy := range locking.Strategies() {
		options.Strategy = strategy.Name
		require.Equal(t, want, journalOf(t, options), "under %s", strategy.Name)
	}
}

func journalOf(t *testing.T, options bench.Options) string {
	t.Helper()
	var journal strings.Builder
	require.NoError(t, bench.Simulate(t.Context(), options, &journal))
	return journal.String()
}

func textOf(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Clean(path))
	require.NoError(t, err)
	return string(text)
}
