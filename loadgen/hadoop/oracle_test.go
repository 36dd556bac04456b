package hadoop

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/loadgen/scenario"
)

var oracleFile = flag.String("oracle", "testdata/oracle.txt", "answers written by QueueOracle")

func parseAmounts(t *testing.T, list string, memoryOnly bool) (amounts []resource.Amount) {
	for pair := range strings.SplitSeq(list, ",") {
		var a resource.Amount
		_, err := fmt.Sscanf(pair, "%d/%d", &a.Memory, &a.VCores)
		require.NoError(t, err)
		if memoryOnly {
			a.VCores = 0
		}
		amounts = append(amounts, a)
	}
	return amounts
}

// firstDifference compares the core's limits with Hadoop's answer, and returns the queue and how it differs.
func firstDifference(t *testing.T, config core.Config, total resource.Amount, answer string) (path, difference string) {
	limits, queues := config.Limits(total, resource.Amount{}), strings.Fields(answer)
	require.Len(t, limits, len(queues)+1)
	bounds := map[string]resource.Amount{"root": total}
	for _, q := range queues {
		path, list, _ := strings.Cut(q, "=")
		got, want := limits[path], parseAmounts(t, strings.TrimSuffix(list, "!"), config.MemoryOnly)
		// Hadoop applies the ancestors' maximums when it allocates.
		bounds[path] = want[1].Min(bounds[path[:strings.LastIndexByte(path, '.')]])
		switch {
		case got.Guarantee != want[0]:
			return path, fmt.Sprintf("guarantee %v, not %v", got.Guarantee, want[0])
		case got.Maximum != bounds[path]:
			return path, fmt.Sprintf("maximum %v, not %v", got.Maximum, bounds[path])
		case len(want) == 2:
		case got.User == resource.Unlimited:
			// For no limit, Hadoop has the most whole containers that the maximum holds.
			if next := want[2].Add(config.MinAllocation); next.Memory <= want[1].Memory || next.VCores <= want[1].VCores {
				return path, fmt.Sprintf("no user limit, not %v", want[2])
			}
		case got.User.Share(total) != want[2].Share(total):
			return path, fmt.Sprintf("user limit %v, not %v", got.User, want[2])
		}
	}
	return "", ""
}

// checkClosedLeaves compares the leaves that a warning says take no application with Hadoop's.
func checkClosedLeaves(t *testing.T, config core.Config, warnings, answer, line string) {
	var named, closed []string
	if _, rest, ok := strings.Cut(warnings, takesNoApplications+": "); ok {
		list, _, _ := strings.Cut(rest, "\n")
		named = strings.Split(list, ", ")
	}
	for _, leaf := range (&scenario.Scenario{Scheduler: config}).Leaves() {
		_, rest, _ := strings.Cut(answer, leaf.Path+"=")
		if amounts, _, _ := strings.Cut(rest, " "); strings.HasSuffix(amounts, "!") && !leaf.Stopped {
			closed = append(closed, leaf.Path)
		}
	}
	assert.Equal(t, closed, named, line)
}

func TestQueuesAgreeWithARealHadoop(t *testing.T) {
	data, err := os.ReadFile(*oracleFile)
	require.NoError(t, err)
	var files, refused, agreed int
	for line := range strings.Lines(string(data)) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		fields := strings.Split(strings.TrimSpace(line), " | ")
		total, answer := parseAmounts(t, fields[0], false)[0], fields[3]
		config, warnings, err := filesOf(t, configuration(fields[1]), configuration(fields[2])).Configure(core.Config{}, total)
		files++
		if answer == "refused" {
			refused++
			if assert.Error(t, err, line) {
				agreed++
			}
			continue
		}
		if !assert.NoError(t, err, line) {
			continue
		}
		all := strings.Join(warnings, "\n")
		if path, difference := firstDifference(t, config, total, answer); path != "" {
			assert.Regexp(t, differsFromHadoop+": .*"+path, all, "%s: %s\n%s", path, difference, line)
		} else {
			assert.NotContains(t, all, differsFromHadoop, line)
			agreed++
		}
		checkClosedLeaves(t, config, all, answer, line)
	}
	t.Logf("%d of %d files agree; Hadoop refuses %d", agreed, files, refused)
	assert.GreaterOrEqual(t, files, 300)
	assert.GreaterOrEqual(t, 100*agreed, 99*files)
}
