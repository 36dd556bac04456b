package hadoop

import (
	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/loadgen/scenario"
)

const asyncKeys = schedulerKeys + "schedule-asynchronously."

// async returns the settings of asynchronous scheduling, or nil for heartbeats.
// Hadoop's default differs by version, so base stands where the files do not choose.
func (t *tree) async(base *core.Async) *core.Async {
	const enableKey, threadsKey, intervalKey = asyncKeys + "enable", asyncKeys + "maximum-threads", asyncKeys + "scheduling-interval-ms"
	if !t.flag(enableKey, base != nil) {
		// As in Hadoop, the other values are then not checked.
		t.read[threadsKey], t.read[intervalKey] = true, true
		if !t.has(enableKey) && (t.has(threadsKey) || t.has(intervalKey)) {
			t.notes.add(enableKey, "asynchronous scheduling is tuned but off, as in Hadoop 3.4 and not 3.5; to turn it on, set this to true")
		}
		return nil
	}
	async := scenario.DefaultAsync()
	if base != nil {
		async = *base
	}
	async.Threads = int(max(1, t.integer(threadsKey, int64(async.Threads), -1, scenario.MaxGoroutines)))
	async.Interval = t.milliseconds(intervalKey, async.Interval, 0)
	if async.Interval == 0 {
		async.Interval = scenario.MinPeriod
		t.notes.add(intervalKey, "0 is read as the shortest interval, "+scenario.MinPeriod.String())
	}
	return &async
}
