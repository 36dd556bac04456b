package strategies_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestStrategyFromAnotherModule(t *testing.T) {
	if testing.Short() {
		t.Skip("builds two programs")
	}
	dir := copyExample(t)
	run := func(name string, args ...string) string {
		t.Helper()
		command := exec.CommandContext(t.Context(), name, args...)
		command.Dir = dir
		command.Env = append(command.Environ(), "GOWORK=off", "GOPROXY=off", "GOFLAGS=-buildvcs=false")
		output, err := command.CombinedOutput()
		require.NoError(t, err, "%s", output)
		return string(output)
	}
	program := filepath.Join(dir, "own.exe") // Windows needs the suffix, and the others do not mind it
	run("go", "build", "-o", program, ".")

	assert.Regexp(t, `(?s)rwlock.*mutex-per-object +a read-write lock for the scheduler`, run(program, "list"))

	const result = `(?m)^BenchmarkScenario/scenario=burst/nodes=64/strategy=mutex-per-object\b.*\s128(\.0+)? grants(\s|$)`
	assert.Regexp(t, result, run(program, "run", "--strategy=mutex-per-object", "--scenario=burst", "--nodes=64", "--format=bench"))

	output := run("go", "test", "-v", "-vet=off", "-bench=Scenario", "-benchtime=1x", ".", "-scenario=burst", "-nodes=64", "-metrics=grants")
	assert.Contains(t, output, "--- PASS: TestStrategy")
	assert.Regexp(t, result, output)
	assert.Contains(t, output, "strategy=global", "the built-in strategies run beside it")
}

// copyExample makes docs/example a module. It has this one's requirements, so it resolves no new version.
func copyExample(t *testing.T) (dir string) {
	const module = "github.com/rmbench/rmbench"
	checkout, err := filepath.Abs("..")
	require.NoError(t, err)
	// The copy builds offline, so this module must have fetched the example's libraries.
	output, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "-test", module+"/docs/example").CombinedOutput()
	require.NoError(t, err, "%s", output)
	dir = t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS(filepath.Join(checkout, "docs", "example"))))
	for _, name := range []string{"go.mod", "go.sum"} {
		data, err := os.ReadFile(filepath.Join(checkout, name))
		require.NoError(t, err)
		text := string(data)
		if name == "go.mod" {
			require.Contains(t, text, "module "+module)
			text = strings.Replace(text, "module "+module, "module example.com/own", 1) +
				fmt.Sprintf("\nrequire %s v0.0.0\n\nreplace %[1]s => %q\n", module, checkout)
		}
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	return dir
}
