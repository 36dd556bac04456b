package gotest

import (
	"bytes"
	"context"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/rmbench/rmbench/loadgen/input"
	"github.com/rmbench/rmbench/profiles"
)

// modules gives each module the same path in every test, so that go compiles it and its meter only once.
var modules string

func TestMain(m *testing.M) {
	var err error
	if modules, err = os.MkdirTemp("", "modules"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(modules)
	m.Run()
}

// enter unpacks a module, and checks at the end that it is as it was and that no temporary file is left.
func enter(t *testing.T, name string) {
	archive, err := txtar.ParseFile(filepath.Join("testdata", name))
	require.NoError(t, err)
	files, err := txtar.FS(archive)
	require.NoError(t, err)
	dir, temporary := filepath.Join(modules, strings.TrimSuffix(name, ".txt")), t.TempDir()
	require.NoError(t, os.RemoveAll(dir))
	require.NoError(t, os.CopyFS(dir, files))
	t.Chdir(dir)
	for name, value := range map[string]string{"TMPDIR": temporary, "GOTMPDIR": "", "GOFLAGS": "", "GOWORK": "", "GOPROXY": "off"} {
		t.Setenv(name, value)
	}
	t.Cleanup(func() {
		assert.Equal(t, contents(t, files), contents(t, os.DirFS(dir)))
		assert.Equal(t, map[string]string{".": ""}, contents(t, os.DirFS(temporary)))
	})
}

func contents(t *testing.T, files fs.FS) map[string]string {
	all := map[string]string{}
	require.NoError(t, fs.WalkDir(files, ".", func(path string, _ fs.DirEntry, err error) error {
		content, _ := fs.ReadFile(files, path) // a folder has none
		all[path] = string(content)
		return err
	}))
	return all
}

type outcome struct {
	*profiles.Locks // nil if there is no profile
	output          string
	warnings        []string
	err             error
}

func run(ctx context.Context, o Options) (got outcome) {
	var output bytes.Buffer
	if o.Output == nil {
		o.Output = io.Discard
	}
	o.Output = io.MultiWriter(&output, o.Output)
	o.Warn = func(warnings ...string) { got.warnings = append(got.warnings, warnings...) }
	p, err := Run(ctx, o)
	if got.output, got.err = output.String(), err; p != nil {
		got.Locks = profiles.SumLocks(p)
	}
	return got
}

func (o outcome) acquisitions(t *testing.T) map[string]int64 {
	require.NotNil(t, o.Locks, "%v\n%s", o.err, o.output)
	counts := map[string]int64{}
	for _, lock := range o.Locks.Locks {
		counts[lock.Name] = lock.Acquisitions
	}
	return counts
}

func TestLocksOfEveryShapeAreMeteredAndNamed(t *testing.T) {
	enter(t, "shapes.txt")
	got := run(t.Context(), Options{Args: []string{"-tags", "tagged", "-ldflags", "-X example.com/app/web.Version=7", "./..."}})
	require.NoError(t, got.err, got.output)
	assert.Equal(t, map[string]int64{
		"cache.shard.mu": 101, "cache.Cache.Mutex": 3, "cache.registry": 1, "cache.tagged": 2, "cache.TestCache.passed": 1,
		"web.Server.sessions": 1, "web.Server.routes": 1,
	}, got.acquisitions(t))
	assert.Equal(t, []string{
		"cache.Cache.lent (cache.go:18) is not metered, because dep.Guard needs it to be sync's",
		"cache.Cache.fromDep (cache.go:19) is not metered, because dep.New needs it to be sync's",
		"cache.configured (cache.go:32) is not metered, because dep.Mu needs it to be sync's",
		"the lock at cache.go:27 is not metered, because dep.Visit needs it to be sync's",
	}, got.warnings)
	assert.True(t, got.OwnModuleOnly)
	assert.Contains(t, got.output, "ok  \texample.com/app/web")
	assert.NotContains(t, got.output, meterFolder)
}

func TestTheLocksOfTestsAreMeteredOnRequest(t *testing.T) {
	enter(t, "shapes.txt")
	got := run(t.Context(), Options{Args: []string{"-C", "cache", "cache.go", "cache_test.go"}, TestLocks: true})
	assert.Equal(t, int64(1), got.acquisitions(t)["cache.ofTheTest"])
}

func TestTestsThatEndBadlyGiveTheirProfile(t *testing.T) {
	enter(t, "endings.txt")
	for args, message := range map[string]string{
		"-run Fail":                    "failed beside vendored",
		"-run Panic":                   "on purpose",
		"-run Deadlock -timeout 500ms": "test timed out",
	} {
		got := run(t.Context(), Options{Args: strings.Fields(args + " ./app")})
		require.ErrorContains(t, got.err, "go test failed", args)
		assert.Contains(t, got.output, message)
		require.Equal(t, map[string]int64{"store.mu": 1}, got.acquisitions(t), args)
		if strings.Contains(args, "Deadlock") {
			require.Len(t, got.Waits, 1)
			assert.Equal(t, "example.com/store.Use for example.com/store.Take", got.Waits[0].Waiter+" for "+got.Waits[0].Holder)
		}
	}
}

func TestAFailedBuildShowsGosOwnMessage(t *testing.T) {
	enter(t, "endings.txt")
	for pattern, message := range map[string]string{
		"./app/broken":  filepath.FromSlash("app/broken/broken_test.go:5:27: undefined: missing"),
		"./app/nowhere": "directory not found",
	} {
		got := run(t.Context(), Options{Args: []string{pattern}})
		require.ErrorContains(t, got.err, "go test failed")
		assert.Equal(t, 1, strings.Count(got.output, message), got.output)
		assert.Nil(t, got.Locks)
	}
}

func TestThereMustBeAModule(t *testing.T) {
	t.Chdir(t.TempDir())
	got := run(t.Context(), Options{})
	require.ErrorContains(t, got.err, "in no Go module")
	assert.True(t, input.IsError(got.err))
}

func TestArgumentsAreReadAsGoReadsThem(t *testing.T) {
	for line, want := range map[string]string{
		"-run X -v ./a ./b -count 2":       "./a ./b | ",
		"./a -race -tags=x,y ./b":          "./a | -race -tags=x,y",
		"-custom ./a":                      " | ",
		"--test.bench . -mod vendor ./...": "./... | -mod vendor",
		"./a -args -tags x":                "./a | ",
	} {
		got, err := parseArguments(strings.Fields(line))
		require.NoError(t, err)
		assert.Equal(t, want, strings.Join(got.packages, " ")+" | "+strings.Join(got.buildFlags, " "), line)
		assert.Equal(t, strings.Fields(line), got.all)
	}
	for _, line := range []string{"-overlay x.json", "-coverprofile c.out", "./a -run"} {
		_, err := parseArguments(strings.Fields(line))
		assert.True(t, input.IsError(err), line)
	}
	goFlags, err := parseGoFlags("-race '-ldflags=-s -w' -v")
	require.NoError(t, err)
	assert.Equal(t, []string{"-ldflags=-s -w -x"}, arguments{}.withLinkerFlag("-x", goFlags))
}
