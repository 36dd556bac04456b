package core_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
)

func (r *fixture) queueReport(path string) []core.Status {
	var report core.Report
	r.QueueReport(r.actor, r.now, path, &report)
	return report.Rows
}

func TestReportsListQueuesAndLiveApplications(t *testing.T) {
	eachStrategy(t, twoQueues, func(t *testing.T, r *fixture) {
		r.join(4)
		r.submit(1, "root.a", want(6, 1))
		r.submit(2, "root.a")
		r.submit(3, "root.a")
		r.beat(0)
		require.NoError(t, r.Finish(r.actor, 2))

		root := core.Status{Queue: "root", Guarantee: slots(4), Used: slots(4)}
		a := core.Status{Queue: "root.a", Guarantee: slots(2), Used: slots(4), Running: 4, Pending: 2}
		b := core.Status{Queue: "root.b", Guarantee: slots(2)}
		var report core.Report
		r.ClusterReport(r.actor, r.now, &report)
		assert.Equal(t, []core.Status{root, a, b}, report.Rows)
		assert.Equal(t, []core.Status{root, a, b}, r.queueReport("root"))
		assert.ElementsMatch(t, []core.Status{a, {App: 1, Used: slots(4), Running: 4, Pending: 2}, {App: 3}}, r.queueReport("root.a"))
		assert.Empty(t, r.queueReport("root.c"))
	})
}

func TestASummaryHasTheTotalsOfTheListAndIsNeverSharedAsOne(t *testing.T) {
	eachStrategy(t, twoQueues, func(t *testing.T, r *fixture) {
		r.join(4)
		r.submit(1, "root.a", want(6, 1))
		r.submit(2, "root.a")
		r.submit(3, "root.a", want(1, 1))
		r.beat(0)
		require.NoError(t, r.Finish(r.actor, 2))

		a := core.Status{Queue: "root.a", Guarantee: slots(2), Used: slots(4), Apps: 2, Running: 4, Pending: 3}
		summary := core.Report{Summary: true}
		for range 3 {
			assert.Len(t, r.queueReport("root.a"), 3)
			r.QueueReport(r.actor, r.now, "root.a", &summary)
			assert.Equal(t, []core.Status{a}, summary.Rows)
		}
		r.QueueReport(r.actor, r.now, "root", &summary)
		assert.Equal(t, []core.Status{a, {Queue: "root.b", Guarantee: slots(2)}}, summary.Rows[1:])
	})
}

func TestAReportIsNoOlderThanTheStrategyAllows(t *testing.T) {
	for _, strategy := range locking.Strategies() {
		r := newFixture(t, strategy, twoQueues, kit.Instruments{})
		r.join(4)
		r.now = time.Second
		require.Len(t, r.queueReport("root.a"), 1)
		r.submit(1, "root.a")
		if strategy.SnapshotAge > 0 {
			r.now += strategy.SnapshotAge - 1
			assert.Len(t, r.queueReport("root.a"), 1, strategy.Name)
			r.now++
		}
		assert.Len(t, r.queueReport("root.a"), 2, strategy.Name)
	}
}

func TestAReportOutlastsOtherReaders(t *testing.T) {
	eachStrategy(t, twoQueues, func(t *testing.T, r *fixture) {
		var first, kept core.Report
		r.ClusterReport(r.actor, r.now, &first)
		r.ClusterReport(r.actor, r.now, &kept)
		before := slices.Clone(kept.Rows)
		r.join(4)
		for range 3 {
			r.now += time.Second
			r.ClusterReport(r.actor, r.now, &first)
			r.ClusterReport(r.actor, r.now, &first)
		}
		require.NotEqual(t, before, first.Rows)
		assert.Equal(t, before, kept.Rows)
	})
}

func TestAReusedReportMakesNoGarbage(t *testing.T) {
	for _, strategy := range locking.Strategies() {
		r := newFixture(t, strategy, twoQueues, kit.Instruments{})
		var report core.Report
		assert.Zero(t, testing.AllocsPerRun(100, func() {
			r.now += time.Second
			r.ClusterReport(r.actor, r.now, &report)
			r.ClusterReport(r.actor, r.now, &report)
		}), strategy.Name)
	}
}

var twoQueues = core.Config{Queues: []core.QueueConfig{leaf("a", 0.5), leaf("b", 0.5)}}
