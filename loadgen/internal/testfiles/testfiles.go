// Package testfiles writes the input files that the tests of several packages use.
package testfiles

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// OneJobTrace is an SLS trace of one job with two tasks, in the queue small.
const OneJobTrace = `{"job.start.ms": 2000, "job.queue.name": "small", "job.tasks": [
	{"duration.ms": 1000, "container.host": "/r/a"}, {"duration.ms": 1000, "container.host": "/r/b"}]}`

// Save writes a file that lasts as long as the test.
func Save(t *testing.T, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// SaveQueues writes a tree of leaves, with further settings of them as KEY=VALUE.
func SaveQueues(t *testing.T, more string) string {
	var properties strings.Builder
	for setting := range strings.FieldsSeq(`queues=large,small,empty,closed large.capacity=80 small.capacity=10
		closed.capacity=10 closed.state=STOPPED ` + more) {
		key, value, _ := strings.Cut(setting, "=")
		fmt.Fprintf(&properties, `<property name="yarn.scheduler.capacity.root.%s" value=%q/>`, key, value)
	}
	return Save(t, "queues.xml", "<configuration>"+properties.String()+"</configuration>")
}

// Warnings joins those of a run, less the one that every file from SaveQueues has.
func Warnings(all []string) string {
	isUsual := func(warning string) bool { return strings.HasSuffix(warning, "they accept them here: root.empty") }
	return strings.Join(slices.DeleteFunc(all, isUsual), "\n")
}
