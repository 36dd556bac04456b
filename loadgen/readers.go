package loadgen

import (
	"math"
	"time"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/dispatch"
	"github.com/rmbench/rmbench/loadgen/scenario"
	"github.com/rmbench/rmbench/locking/kit"
)

// reader asks for a report of each of its queues in turn or, if it has none, of the cluster.
// Several readers of one kind take turns at one schedule.
type reader struct {
	*World
	queues []string
	times  fixedRate
	report core.Report

	due    time.Duration
	number int64 // of the report that is due, among all of its kind
}

func (w *World) addReaders() {
	rates, leaves := w.sc.Readers, scenario.Paths(w.sc.Leaves())
	w.addReadersOf(reader{queues: leaves}, queueReportPhase, rates.QueueReports)
	w.addReadersOf(reader{queues: leaves, report: core.Report{Summary: true}}, queueSummaryPhase, rates.QueueSummaries)
	w.addReadersOf(reader{}, clusterReportPhase, rates.ClusterReports)
}

func (w *World) addReadersOf(kind reader, phase phaseStream, rate float64) {
	for i := 0; i < w.sc.Readers.Goroutines && rate > 0; i++ {
		r := kind
		r.World = w
		r.times = newFixedRate(rate)
		r.times.phase = w.phase(phase)
		r.times.skip(i + int(math.Ceil(rate*w.sc.Opens().Seconds()))) // a report changes nothing, so the warm-up needs none
		w.clients = append(w.clients, &r)
	}
}

func (*reader) Role() kit.Role { return kit.RoleReader }

func (r *reader) Next() time.Duration {
	r.due = r.times.take()
	r.number = r.times.count
	r.times.skip(r.sc.Readers.Goroutines - 1) // the others' turns
	return r.due
}

// Call goes by the due time: a shared report that was fresh when it was asked for will do, however late the reader is.
func (r *reader) Call(a *kit.Actor, _ time.Duration, _ func(dispatch.NodeEvent)) error {
	if r.queues == nil {
		r.scheduler.ClusterReport(a, r.due, &r.report)
	} else {
		r.scheduler.QueueReport(a, r.due, r.queues[r.number%int64(len(r.queues))], &r.report)
	}
	return nil
}
