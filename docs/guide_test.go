// Package docs_test holds the docs to the product: their commands run, their links resolve, and their tables of flags are current.
package docs_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// blocks returns a page's blocks of code in one language.
func blocks(t *testing.T, page, language string) (code []string) {
	for _, block := range fenced.FindAllStringSubmatch(read(t, page), -1) {
		if block[1] == language {
			code = append(code, block[2])
		}
	}
	return code
}

// follow runs a page's commands in one shell, as its reader would, and returns what they print.
// They run in an empty folder with a copy of the examples, so that they leave nothing in the clone.
func follow(t *testing.T, page string) string {
	clone, err := filepath.Abs("..")
	require.NoError(t, err)
	folder := t.TempDir()
	for _, example := range []string{"example-cluster", "example-module"} {
		require.NoError(t, os.CopyFS(filepath.Join(folder, "docs", example), os.DirFS(example)))
	}
	require.NoError(t, os.CopyFS(folder, os.DirFS("example-cluster")))

	// The gate for CI calls its benchmarks by their path, which no function of the shell can stand in for.
	smallerGate := strings.NewReplacer("-test.benchtime 10ms", "-test.benchtime 1x", "-nodes 1000 -strategies", "-nodes 50 -strategies")
	script := read(t, "testdata/smaller.sh") + smallerGate.Replace(strings.Join(blocks(t, page, "sh"), ""))
	shell := exec.CommandContext(t.Context(), "bash", "-c", script)
	shell.Dir = folder
	shell.Env = append(shell.Environ(), "CLONE="+clone, "TMPDIR="+t.TempDir())
	output, err := shell.CombinedOutput()
	require.NoError(t, err, "%s", output)
	return string(output)
}

func TestTheGuidesCommandsRun(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("the guide's commands are for a Unix shell")
	}
	tools := t.TempDir()
	t.Setenv("GOBIN", tools)
	t.Setenv("PATH", tools+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Setenv("GOFLAGS", "-ldflags=-w -buildvcs=false") // which halve the time of a link
	output, err := exec.CommandContext(t.Context(), "go", "install", "../cmd/rmbench").CombinedOutput()
	require.NoError(t, err, "%s", output)

	// benchstat and pprof exit with 0 whatever they read, so each page also has to show something.
	for _, page := range []struct {
		path  string
		shows []string
	}{
		{"../README.md", []string{`worst-queue lag`, `global .* rwlock`}},
		{"tutorial.md", []string{`worst-queue lag`, `who holds longest`, `(?m)^lockfree .*n=6`}},
		{"results.md", []string{`over a whole cycle|Forecast of`}},
		{"reading-results.md", []string{`global\.2`}},
		{"go-tools.md", []string{`Operation/op=mix.*-2 `, `p99-worst-sec +vs base`, `no worse|cannot tell`}},
		{"your-program.md", []string{`toy\.Scheduler\.mu`, `who locks most often`, `(?m)^Mix.*n=6`, `costs \(mine\.yaml\)`}},
		{"hadoop.md", []string{`(?m)^hadoop `, regexp.QuoteMeta(blocks(t, "hadoop.md", "json")[1])}},
	} {
		t.Run(filepath.Base(page.path), func(t *testing.T) {
			output := follow(t, page.path)
			for _, pattern := range page.shows {
				assert.Regexp(t, pattern, output)
			}
		})
	}
}

func TestTheGuideQuotesItsExamples(t *testing.T) {
	assert.Equal(t, read(t, "example-cluster/jobs.json"), blocks(t, "hadoop.md", "json")[0])
	assert.Contains(t, read(t, "example-module/toy_test.go"), blocks(t, "your-program.md", "go")[0])
}
