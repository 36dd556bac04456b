package loadgen

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/locking/kit"
)

// callRecorder notes the reports and polls that it is asked for.
type callRecorder struct {
	nothing
	reports []string
	polls   map[core.AppID]int
}

func (r *callRecorder) QueueReport(_ *kit.Actor, due time.Duration, queue string, report *core.Report) {
	if report.Summary {
		queue += " summary"
	}
	r.reports = append(r.reports, fmt.Sprint(due, " ", queue))
}

func (r *callRecorder) ClusterReport(_ *kit.Actor, due time.Duration, _ *core.Report) {
	r.reports = append(r.reports, fmt.Sprint(due, " cluster"))
}

func (r *callRecorder) Collect(_ *kit.Actor, id core.AppID, _ *[]core.Notice) error {
	r.polls[id]++
	return nil
}

// recordCalls makes the calls of the first ten seconds, one client after another.
func recordCalls(t *testing.T, yaml string) (r *callRecorder, clients int) {
	t.Helper()
	r = &callRecorder{polls: map[core.AppID]int{}}
	w := NewWorld(parsed(t, yaml), r, nil)
	for _, client := range w.Clients() {
		for due := client.Next(); due < 10*time.Second; due = client.Next() {
			require.NoError(t, client.Call(nil, due, nil))
		}
	}
	return r, len(w.Clients())
}

func TestEachReportIsAskedForOnceWhateverTheGoroutines(t *testing.T) {
	var want []string
	for i := range 40 {
		want = append(want, fmt.Sprint(time.Duration(i)*time.Second/4, " ", []string{"root.b", "root.a"}[i%2]))
	}
	for i := range 10 {
		want = append(want, fmt.Sprint(time.Duration(i)*time.Second, " cluster"))
		want = append(want, fmt.Sprint(time.Duration(i)*time.Second, " ", []string{"root.b", "root.a"}[i%2], " summary"))
	}
	for _, goroutines := range []int{1, 2, 3, 256} {
		r, clients := recordCalls(t, fmt.Sprintf("%sreaders: {queue-reports: 4, queue-summaries: 1, cluster-reports: 1, goroutines: %d}", fourNodes, goroutines))
		assert.Equal(t, 3*goroutines, clients)
		assert.ElementsMatch(t, want, r.reports, "%d goroutines", goroutines)
	}
}

func TestEachApplicationIsPolledOnceAPeriodWhateverTheCallers(t *testing.T) {
	for _, callers := range []int{1, 2, 3, 7, 256} {
		r, clients := recordCalls(t, fmt.Sprintf(`
cluster: {callers: %d, nodes: [{memory: 1GiB}]}
queues: [{name: a}]
workloads: [{apps: 7, tasks: 1, memory: 1GiB, run: 1s}]`, callers))
		assert.Equal(t, min(callers, 7), clients)
		assert.Len(t, r.polls, 7)
		for _, polls := range r.polls {
			assert.Equal(t, 9, polls, "its first turn submits it; %d callers", callers)
		}
	}
}

func TestABurstFollowsCallersAndMaxLagWhereTheFileGivesThem(t *testing.T) {
	const (
		aBurst     = "burst: {apps: 3, memory: 1GiB}\n"
		twoCallers = "queues: [{name: a}]\ncluster: {nodes: [{count: 4, memory: 4GiB, vcores: 4}], poll: 1s, callers: 2}\n"
	)
	alone, _ := played(t, parsed(t, fourNodes+aBurst))
	assert.Len(t, alone.Clients(), 1)
	shared, h := played(t, parsed(t, twoCallers+aBurst))
	assert.Len(t, shared.Clients(), 2)
	assert.Len(t, h[core.Granted], 4)
	assert.Empty(t, shared.Unfinished())

	for maxLag, late := range map[float64]bool{0: false, 0.5: true, 2: false} {
		s := sample.Sample{Verdict: sample.Sustained, ClosedLoop: true, MaxLag: maxLag, Metrics: map[sample.Unit]float64{sample.P99Call: 1}}
		s.Derive()
		assert.Equal(t, late, s.Late, maxLag)
	}
}
