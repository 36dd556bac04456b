// Package docs_test runs the commands that the tutorial shows.
package docs_test

import (
	"maps"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// shorter says what is added to a command, so that it takes a second or two. Studies become forecasts, which need no quiet machine.
var shorter = map[string]string{
	"rmbench compare":  "--nodes 300 --forecast-cores 2 --count 4",
	"rmbench capacity": "--nodes 100 --forecast-cores 2 --scenario yarn-4198 --duration 1s",
	"rmbench advise":   "--nodes 50 --forecast-cores 2 --scenario yarn-3508 --duration 500ms",
	"rmbench run":      "--nodes 300 --scenario steady --cost-model yarn --duration 300ms",
	"go test":          "-nodes 300 -forecast-cores 2 -benchtime 1x",
}

func TestTheTutorialsCommandsRun(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("the tutorial's commands are for a Unix shell")
	}
	page, err := os.ReadFile("tutorial.md")
	require.NoError(t, err)
	scratch := t.TempDir()
	ran := map[string]bool{}
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllSubmatch(page, -1) {
		for line := range strings.Lines(strings.ReplaceAll(string(block[1]), "\\\n", "")) {
			words := strings.Fields(line)
			name := words[0] + " " + words[1]
			command, redirect, _ := strings.Cut(line, ">")
			command = strings.TrimSpace(command) + " " + shorter[name]
			if redirect != "" {
				command += " >" + redirect
			}
			shell := exec.CommandContext(t.Context(), "bash", "-c", strings.ReplaceAll(command, " out/", " "+scratch+"/"))
			shell.Dir = ".."
			shell.Env = append(os.Environ(), "GOBIN="+scratch, "PATH="+scratch+":"+os.Getenv("PATH"))
			output, err := shell.CombinedOutput()
			require.NoError(t, err, "%s\n%s", command, output)
			if strings.Contains(line, "benchstat") { // which exits with 0 whatever it reads
				assert.Regexp(t, `(?m)^lockfree .*n=6`, string(output))
			}
			ran[name] = true
		}
	}
	assert.Subset(t, slices.Collect(maps.Keys(ran)), []string{"rmbench compare", "rmbench run", "rmbench advise", "go test", "go tool"})
}
