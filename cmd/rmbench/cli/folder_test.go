package cli

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/internal/study/folder"
	"github.com/rmbench/rmbench/profiles"
)

const (
	briefForecast = " --scenario steady --nodes 16 --duration 1s --forecast-cores 2 --cost heartbeat=2ms"
	// The folder follows each of these.
	finishedComparison = "compare --strategies global --count 1" + briefForecast + " --out"
	finishedProfiles   = "run" + smallLoad + " --profile"
)

// writers are the commands that write into a folder. None ends unless it is interrupted.
var writers = map[string]string{
	"run":      "run" + endless + " --profile",
	"compare":  "compare --strategies global" + endless + " --out",
	"capacity": "capacity --strategies global" + endless + " --out",
	"advise":   "advise --cost heartbeat=1us --scenario steady --nodes 16 --duration 8000h --out",
}

// filesIn has what is in each file under a folder.
func filesIn(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var data []byte
			data, err = os.ReadFile(filepath.Join(dir, path))
			files[path] = string(data)
		}
		return err
	}))
	return files
}

// start returns once a command holds its folder, or has ended. The result interrupts it.
func start(t *testing.T, line, dir string) (interrupt func() outcome) {
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan outcome, 1)
	go func() { ended <- rmbench(ctx, line, dir) }()
	for len(ended) == 0 {
		if info, err := os.Stat(filepath.Join(dir, ".rmbench-lock")); err == nil && info.Size() > 0 {
			break
		}
		runtime.Gosched()
	}
	return func() outcome {
		cancel()
		return <-ended
	}
}

func TestTheSecondCommandOnAFolderIsRefusedAtItsStart(t *testing.T) {
	for first, line := range writers {
		dir := filepath.Join(t.TempDir(), "d")
		interrupt := start(t, line, dir)
		for second, line := range writers {
			got := rmbench(t.Context(), line, dir)
			assert.Equal(t, exitBadInput, got.status, "%s during %s", second, first)
			assert.Contains(t, got.stderr, "another rmbench command is writing there", "%s during %s", second, first)
		}
		got := interrupt()
		assert.Equal(t, exitInterrupted, got.status, got.stderr)
		for name := range filesIn(t, dir) {
			assert.False(t, strings.HasPrefix(name, "."), "%s left %s", first, name)
		}
	}
}

func TestNoInterruptedCommandChangesWhatHadFinished(t *testing.T) {
	for _, finished := range []string{finishedProfiles, finishedComparison} {
		dir := t.TempDir()
		succeed(t, finished, dir)
		want := filesIn(t, dir)
		for name, line := range writers {
			status := exitBadInput // a study takes only an empty folder
			if name == "run" {
				status = exitInterrupted
			}
			assert.Equal(t, status, start(t, line, dir)().status, name)
			assert.Equal(t, want, filesIn(t, dir), "%s after %s", name, finished)
		}
	}
}

func TestAFolderOfProfilesHasOneRunsFiles(t *testing.T) {
	dir := t.TempDir()
	succeed(t, finishedProfiles, dir)
	assert.ElementsMatch(t, profiles.Files(), slices.Collect(maps.Keys(filesIn(t, dir))))
	succeed(t, "run"+briefForecast+" --profile", dir)
	assert.ElementsMatch(t, []string{"lag.pprof", "locks.pprof"}, slices.Collect(maps.Keys(filesIn(t, dir))))
}

func TestAFolderWithOnlyAGitkeepIsEmpty(t *testing.T) {
	dir := filepath.Dir(writeFile(t, ".gitkeep", ""))
	succeed(t, finishedComparison, dir)
	assert.FileExists(t, filepath.Join(dir, ".gitkeep"))
	assert.FileExists(t, filepath.Join(dir, folder.ReportFile))
}

func TestReportLeavesAFolderThatIsBeingWritten(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS(version1)))
	defer start(t, writers["run"], dir)()
	got := rmbench(t.Context(), "report", dir)
	assert.Equal(t, exitDone, got.status)
	assert.Contains(t, got.stdout, "rwlock")
	assert.NoFileExists(t, filepath.Join(dir, folder.ReportFile))
}

func TestSavingTakesATenthOfTheTimeAtMost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		savesOf := func(runs int, each time.Duration) (saves int) {
			save := paced(func() error {
				saves++
				time.Sleep(10 * time.Millisecond)
				return nil
			})
			for range runs {
				time.Sleep(each)
				require.NoError(t, save())
			}
			return saves
		}
		assert.Equal(t, 20, savesOf(20, time.Second))
		assert.Equal(t, 10, savesOf(90, 10*time.Millisecond))
	})
}
