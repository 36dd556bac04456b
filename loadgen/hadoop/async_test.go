package hadoop

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/loadgen/scenario"
)

func TestAsynchronousScheduling(t *testing.T) {
	const on, off, threads, interval = asyncKeys + "enable=true ", asyncKeys + "enable=false ", asyncKeys + "maximum-threads=", asyncKeys + "scheduling-interval-ms="
	every := func(threads int, interval time.Duration) *core.Async {
		return &core.Async{Threads: threads, Interval: interval}
	}
	own := every(3, second)
	for _, c := range []struct {
		settings   string
		base, want *core.Async
		warning    string
	}{
		{"", nil, nil, ""},
		{"", own, every(3, second), ""},
		{on, nil, every(1, 5*time.Millisecond), ""},
		{on + threads + "4 " + interval + "10 " + asyncKeys + "maximum-pending-backlogs=100", nil, every(4, 10*time.Millisecond), ""},
		{on + threads + "0 " + interval + "0", nil, every(1, scenario.MinPeriod), "shortest interval"},
		{on + asyncKeys + "maximum-pending-backlogs=7", own, every(3, second), "not modelled"},
		{threads + "8", own, every(8, second), ""},
		{threads + "8", nil, nil, "tuned but off"},
		{off + threads + "many", own, nil, ""},
	} {
		fromQueues, ofQueues, err := configure(configuration(oneQueue+c.settings), core.Config{Async: c.base})
		require.NoError(t, err)
		fromSite, ofSite, err := filesOf(t, configuration(c.settings), "").Configure(core.Config{Async: c.base}, gib(100, 100))
		require.NoError(t, err)
		assert.Equal(t, c.want, fromQueues.Async, c.settings)
		assert.Equal(t, c.want, fromSite.Async, c.settings)
		for _, warnings := range [][]string{ofQueues, ofSite} {
			assert.Equal(t, c.warning == "", len(warnings) == 0, c.settings)
			assert.Contains(t, strings.Join(warnings, "\n"), c.warning)
		}
	}
	assert.Equal(t, every(3, second), own)

	for _, bad := range []string{threads + "100000", threads + "1.5", interval + "-1", asyncKeys + "enable=yes"} {
		_, _, err := configure(configuration(oneQueue+on+bad), core.Config{})
		key, _, _ := strings.Cut(bad, "=")
		assert.ErrorContains(t, err, key+": expected")
	}
}
