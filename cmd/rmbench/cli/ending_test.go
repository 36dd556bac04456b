package cli

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/internal/study/folder"
)

// endless would outlast the test's time limit, were it measured.
const endless = " --scenario steady --nodes 16 --duration 1h"

func TestASampleEndsWhenItsParentsPipeCloses(t *testing.T) {
	executable, err := os.Executable()
	require.NoError(t, err)
	child := exec.CommandContext(t.Context(), executable, strings.Fields("run"+endless)...)
	child.Env = append(os.Environ(), sampleVariable+"="+tiedToParent)
	pipe, err := child.StdinPipe()
	require.NoError(t, err)
	require.NoError(t, child.Start())
	require.NoError(t, pipe.Close())
	require.Error(t, child.Wait())
	assert.Equal(t, exitInterrupted, child.ProcessState.ExitCode())
}

func TestFoldersAreCheckedBeforeMeasuring(t *testing.T) {
	underAFile := filepath.Join(writeFile(t, "file", ""), "dir")
	takenName := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(takenName, "lag.pprof"), 0o700))
	for _, c := range [][2]string{
		{"run" + endless + " --profile", underAFile},
		{"run" + endless + " --profile", takenName},
		{"compare" + endless + " --out", underAFile},
		{"capacity" + endless + " --out", underAFile},
		{writers["advise"], underAFile},
	} {
		got := rmbench(t.Context(), c[0], c[1])
		assert.Equal(t, exitBadInput, got.status, c[0])
		assert.Contains(t, got.stderr, filepath.Dir(c[1]), c[0])
	}
}

func TestADefaultFolderThatCannotBeMadeIsBadInput(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	if os.Remove(dir) != nil {
		t.Skip("this system keeps the working folder")
	}
	got := rmbench(t.Context(), "compare"+endless)
	assert.Equal(t, exitBadInput, got.status)
	assert.Contains(t, got.stderr, "name another folder with --out")
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, syscall.ENOSPC }

func TestResultsThatCannotBePrintedFailTheCommand(t *testing.T) {
	for _, line := range []string{
		"list", "list steady", "--version", "help run", "run --format json" + smallLoad, "simulate --nodes 16 --duration 1s",
		"verify --strategies global --events 1" + smallLoad, "diff " + version1 + " " + version1,
	} {
		var stderr bytes.Buffer
		assert.Equal(t, exitFailed, Run(t.Context(), strings.Fields(line), fullDisk{}, &stderr), line)
		assert.Contains(t, stderr.String(), "cannot print the results", line)
	}
}

func TestOutputIsCheckedBeforeMeasuring(t *testing.T) {
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	if err != nil {
		t.Skip("needs /dev/full")
	}
	defer full.Close()
	assert.Equal(t, exitFailed, Run(t.Context(), strings.Fields("run"+endless), full, &bytes.Buffer{}))
}

func TestAFailedSaveStillPrintsAndSaysWhatIsKept(t *testing.T) {
	study, err := folder.Load(version1)
	require.NoError(t, err)
	var stdout bytes.Buffer
	s := &session{stdout: &stdout}
	err = s.conduct(t.Context(), study, t.TempDir(), func(context.Context) error { return folder.ErrNotSaved })
	require.ErrorContains(t, err, "The finished samples that were saved are kept")
	assert.Contains(t, stdout.String(), "rwlock")
}

func TestVersionIsThatOfRmbenchsModule(t *testing.T) {
	const path = "github.com/rmbench/rmbench"
	users := debug.Module{Path: "example.com/mine", Version: "(devel)"}
	for want, info := range map[string]*debug.BuildInfo{
		"(devel)": {},
		"v1.2.0":  {Main: debug.Module{Path: path, Version: "v1.2.0"}},
		"v1.3.0":  {Main: users, Deps: []*debug.Module{{Path: path + "x", Version: "v9.0.0"}, {Path: path, Version: "v1.3.0"}}},
		"v1.4.0 (replaced by ../rmbench)": {Main: users, Deps: []*debug.Module{
			{Path: path, Version: "v1.4.0", Replace: &debug.Module{Path: "../rmbench", Version: "(devel)"}},
		}},
	} {
		assert.Equal(t, want, moduleVersion(info))
	}
}
