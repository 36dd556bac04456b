package strategies_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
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
		command.Env = append(command.Environ(), "GOWORK=", "GOFLAGS=-buildvcs=false -ldflags=-w")
		output, err := command.CombinedOutput()
		require.NoError(t, err, "%s", output)
		return string(output)
	}
	program := filepath.Join(dir, "own.exe") // Windows needs the suffix, and the others do not mind it
	run("go", "build", "-o", program, ".")

	assert.Regexp(t, `(?s)rwlock.*mutex-per-object +a read-write lock for the scheduler`, run(program, "list"))

	const result = `(?m)^BenchmarkScenario/scenario=burst/nodes=64/strategy=mutex-per-object\b.*\s128(\.0+)? grants(\s|$)`
	assert.Regexp(t, result, run(program, "run", "--strategy=mutex-per-object", "--scenario=burst", "--nodes=64", "--format=bench"))

	// The example's own test runs where it stands.
	output := run("go", "test", "-vet=off", "-run=^$", "-bench=Scenario", "-benchtime=1x", ".", "-scenario=burst", "-nodes=64", "-metrics=grants")
	assert.Regexp(t, result, output)
	assert.Contains(t, output, "strategy=global", "the built-in strategies run beside it")
}

// copyExample makes docs/example a module. In a workspace it shares this one's build cache, where a replaced module would be compiled anew.
func copyExample(t *testing.T) (dir string) {
	checkout, err := filepath.Abs("..")
	require.NoError(t, err)
	dir = t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS(filepath.Join(checkout, "docs", "example"))))
	for name, text := range map[string]string{
		"go.mod":  "module example.com/own\n\ngo 1.26.0\n",
		"go.work": fmt.Sprintf("go 1.26.0\n\nuse .\nuse %q\n", checkout),
	} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	return dir
}
