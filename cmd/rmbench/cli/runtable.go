package cli

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/results"
	"github.com/rmbench/rmbench/locking"
)

const (
	causesShown = 3
	locksShown  = 5
)

func printRun(out *printer, measured sample.Sample) {
	forecast := measured.ForecastCores > 0
	printSummary(out, measured)
	printCosts(out, measured.CostModel)
	for _, model := range measured.LockModels {
		out.row("Lock model: " + model)
	}
	out.row()
	if forecast {
		out.row("Forecast")
	}
	for _, unit := range sample.Units() {
		if value, ok := measured.Metrics[unit]; ok && unit != sample.Overload {
			out.row("  "+unit.Label(), unit.Format(value))
		}
	}
	row := results.Row{Samples: []sample.Sample{measured}}
	for _, queue := range lateQueues(measured) {
		causes := row.Causes(queue)
		for i, cause := range causes[:min(len(causes), causesShown)] {
			if i == 0 {
				out.section(titled(fmt.Sprintf("%s (p99 %s)", whyLate[queue], sample.Seconds(measured.Metrics[queue.P99()])), forecast))
			}
			out.linef("  %.0f%% of the lag: %s", 100*cause.Share, cause.Words)
		}
		if wait, share := results.MostBlamedLock(causes); share > 0 {
			out.row("  " + row.LockUse(wait.Class).String())
		}
	}
	printLocks(out, measured.Locks, forecast)
}

func printSummary(out *printer, measured sample.Sample) {
	title, cores := measured.Scenario, fmt.Sprint("GOMAXPROCS ", measured.Procs)
	if measured.ForecastCores > 0 {
		title, cores = "Forecast of "+title, fmt.Sprint("forecast cores ", measured.ForecastCores)
	}
	verdict := string(measured.Verdict)
	if queue, p99 := measured.Worst(); measured.Late {
		verdict += fmt.Sprintf(", but late: %s is %s", queue.P99().Label(), sample.Seconds(p99))
	}
	out.linef("%s under %s: %s", title, measured.Strategy, verdict)
	if measured.Reason != "" {
		out.row("Reason: " + measured.Reason)
	}
	if measured.HarnessBound {
		out.row("The load generator, not the scheduler, was the limit.")
	}
	window := sample.Seconds(measured.Duration)
	if measured.Bursts > 1 {
		window += fmt.Sprintf(" in %d bursts", measured.Bursts)
	}
	out.linef("nodes %d, reservations %d, workers %d, %s, preempt-on %s, seed %d, window %s",
		measured.Nodes, measured.Reservations, measured.Workers, cores, measured.PreemptOn, measured.Seed, window)
}

func printCosts(out *printer, model *sample.CostModel) {
	if model == nil {
		return
	}
	out.linef("Costs from %s: %s", model, sample.Sample{CostModel: model}.DeclaredCosts())
	if model.Description != "" {
		out.row("  " + model.Description)
	}
	if model.WakeUp > 0 || model.LockTransfer > 0 {
		out.linef("  The forecast charges %s for a wake-up, and %s for a lock that moves between cores.",
			sample.Seconds(model.WakeUp), sample.Seconds(model.LockTransfer))
	}
}

// titled marks the title of a forecast's table, which may be copied without the lines above it.
func titled(title string, forecast bool) string {
	if forecast {
		return title + ", in the forecast"
	}
	return title
}

var whyLate = map[sample.Queue]string{
	sample.Dispatcher: "Why the dispatcher was late",
	sample.Scheduler:  "Why the scheduler workers were late",
	sample.Preemption: "Why preemption orders were late",
	sample.Calls:      "Why applications' calls were late",
	sample.Reports:    "Why reports were late",
}

// lateQueues lists the queues whose lag is worth explaining: the one that fell behind, then the others by their p99.
func lateQueues(measured sample.Sample) []sample.Queue {
	const noticeable, shareOfWorst = 0.001, 0.1
	p99 := func(q sample.Queue) float64 { return measured.Metrics[q.P99()] }
	worst, _ := measured.Worst()
	first := cmp.Or(measured.Behind, worst)
	others := slices.DeleteFunc(sample.Queues(), func(q sample.Queue) bool {
		// Orders with no goroutine of their own would repeat the blame of the one that applies them.
		repeats := q == sample.Preemption && q != worst && measured.PreemptOn != locking.OnGoroutine.String()
		return q == first || repeats || p99(q) < min(noticeable, shareOfWorst*p99(worst))
	})
	slices.SortStableFunc(others, func(a, b sample.Queue) int { return cmp.Compare(p99(b), p99(a)) })
	return append([]sample.Queue{first}, others...)
}

func printLocks(out *printer, locks []sample.LockStat, forecast bool) {
	if len(locks) == 0 {
		return
	}
	contended := slices.DeleteFunc(slices.Clone(locks), func(lock sample.LockStat) bool { return lock.Contended == 0 })
	if len(contended) == 0 {
		out.section(titled("No lock was contended", forecast) + ".")
		return
	}
	slices.SortStableFunc(contended, func(a, b sample.LockStat) int { return cmp.Compare(b.Wait, a.Wait) })
	out.section(titled("Most contended locks", forecast))
	out.row("  lock", "taken by", "acquisitions", "contended", "waited", "held")
	for _, lock := range contended[:min(len(contended), locksShown)] {
		out.row("  "+lock.Class, lock.Op, humanize.Comma(lock.Acquisitions),
			fmt.Sprintf("%.1f%%", 100*float64(lock.Contended)/float64(lock.Acquisitions)),
			sample.Seconds(lock.Wait), sample.Seconds(lock.Hold))
	}
}
