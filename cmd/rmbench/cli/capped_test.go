package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// twoQueues saves a capacity-scheduler.xml in which each leaf may fill the cluster, with further keys and values.
func twoQueues(t *testing.T, more ...string) string {
	t.Helper()
	var text strings.Builder
	for _, setting := range append([]string{"root.queues=a,b", "root.a.capacity=25", "root.b.capacity=75", "user-limit-factor=-1"}, more...) {
		key, value, _ := strings.Cut(setting, "=")
		fmt.Fprintf(&text, `<property name="yarn.scheduler.capacity.%s" value=%q/>`, key, value)
	}
	file := filepath.Join(t.TempDir(), "capacity-scheduler.xml")
	require.NoError(t, os.WriteFile(file, []byte("<configuration>"+text.String()+"</configuration>"), 0o600))
	return file
}

func TestTheAnswerNamesACapThatLimitsTheLoad(t *testing.T) {
	const (
		load   = " --scenario steady --nodes 100 --cost-model yarn --forecast-cores 2 --queues"
		capped = `A cap, and not a lock,[^.]*\s1 for each heartbeat(?s:.*)maximum-offswitch-assignments`
	)
	assert.Regexp(t, capped, succeed(t, "run"+load, twoQueues(t)))
	assert.Regexp(t, capped, succeed(t, "compare --strategies global,lockfree --count 1"+load, twoQueues(t), "--out", t.TempDir()))
	assert.NotContains(t, succeed(t, "run"+load, twoQueues(t, "per-node-heartbeat.maximum-offswitch-assignments=100")), "A cap")
	assert.NotContains(t, succeed(t, "run --cost heartbeat=100ms"+load, twoQueues(t)), "A cap", "it is overloaded")
}

// At one grant a heartbeat, the scenario's own warm-up would leave the waves room without a kill.
func TestTheDefaultFillsItsClusterUnderHadoopsCap(t *testing.T) {
	queues := twoQueues(t)
	journal := succeed(t, "simulate --nodes 90 --duration 3s --queues", queues)
	assert.Greater(t, strings.Count(journal, `{"t":0,"event":"grant"`), 850, "of 900 places")
	assert.Contains(t, journal, `"event":"kill"`)
	assert.NotContains(t, succeed(t, "run --nodes 90 --forecast-cores 2 --queues", queues), "A cap")
}
