// Package search finds the largest size that passes. It is the one search of capacity and advise, so that they give
// one answer to one question. It takes no runs itself: [Rules.Next] is a function of the runs so far.
//
// A measured run can be spoiled by a stall, and a short one can end before a backlog shows, but long or repeated runs of
// every size would take many times longer. So the search moves on single short runs. Then the size that failed must
// lose a best of three, and the size that passed must last a long window.
//
// Nothing spoils a forecast, but each size and each seed is another draw of the load. So its search ends by finding
// how far luck reaches on either side.
package search

import (
	"cmp"
	"fmt"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/folder"
)

// Rules are the settings of a search.
type Rules struct {
	Vary  folder.Dimension
	Start int
	// Seed is that of a size's first run. Each repeat adds one.
	Seed      uint64
	Forecast  bool
	MaxLag    time.Duration
	MaxMemory uint64
	// LongWindow confirms the size that passed, and is every forecast's. At zero, all runs have the load's own window.
	LongWindow time.Duration
	// CheckWindow is that of a forecast's spot checks below its lower end. At zero they are as long as its other runs.
	CheckWindow time.Duration
	// Accept says why a size cannot be run, or returns nil.
	Accept func(size int) error
}

// Step is a run to take.
type Step struct {
	Size int
	Seed uint64
	// Window is zero for the load's own.
	Window time.Duration
	// Above says that the size sustained is final, and that this run only looks for luck above it.
	Above bool
}

// Next returns the run to take or, with a size of zero, what ended the search.
func (r Rules) Next(probes []folder.Probe) (Step, folder.Ending) {
	known := r.tally(probes)
	size, end := r.bisect(known)
	step := Step{Size: size, Seed: r.Seed + uint64(len(known[size].probes))}
	switch {
	case r.Forecast && size > 0:
		step.Seed = r.unusedSeed(known[size], known.hardestSeed(r.Seed))
	case r.Forecast && end.Limit == "":
		step = r.tryLuck(known, r.hasFailedCheck(probes))
	}
	if step.Size > 0 {
		switch {
		case r.Forecast && r.hasFailedCheck(probes):
			step.Window = r.CheckWindow
		case r.Forecast:
			step.Window = cmp.Or(step.Window, r.LongWindow)
		case known[size].passed(), known[size].long, known.shortRunsMislead():
			step.Window = r.LongWindow
		}
		return step, folder.Ending{}
	}
	if end.Limit == "" {
		end = r.Explain(probes)
	}
	return Step{}, end
}

// Record adds a run to a search, and brings its bracket up to date.
func (r Rules) Record(search *folder.Search, step Step, run sample.Sample) {
	probe := folder.Probe{Size: step.Size, Seed: step.Seed, Long: step.Window > 0, Window: step.Window, Sample: run, Peak: run.Metrics[sample.PeakRSS]}
	probe.Passed = Fault(run, r.MaxLag).Limit == "" && probe.Peak <= float64(r.MaxMemory)
	search.Probes = append(search.Probes, probe)
	known := r.tally(search.Probes)
	search.Sustained, search.Failed = known.edge()
	if _, beyond := known.luckyEdge(); r.Forecast && search.Failed > 0 {
		search.Failed = max(search.Failed, beyond)
	}
}

// Fault says what gave out in a run, and whose fault that is. It is empty if the run passed.
func Fault(run sample.Sample, maxLag time.Duration) (fault folder.Ending) {
	switch station, p99 := run.Worst(); {
	case run.Verdict != sample.Sustained:
		fault.Reason = fmt.Sprintf("the run was %s (%s)", run.Verdict, run.Reason)
	case p99 > maxLag.Seconds():
		fault.Reason = fmt.Sprintf("%s reached %s", station.P99().Label(), sample.Seconds(p99))
	default:
		return fault
	}
	switch {
	case run.HarnessBound:
		fault.Limit = folder.HarnessLimit
	case run.Verdict == sample.Invalid:
		fault.Limit = folder.InvalidLimit
	default:
		fault.Limit = folder.SchedulerLimit
	}
	return fault
}

// Explain says what gave out at the first size that failed. There must be one.
func (r Rules) Explain(probes []folder.Probe) folder.Ending {
	known := r.tally(probes)
	low, size := known.edge()
	if low == 0 && isInvalid(known[size].failure()) { // every size was, so the user's own says most
		size = r.Start
	}
	failed, at := known[size], r.At(size)
	if failed.overMemory {
		reason := fmt.Sprintf("%s, a run took %s, over the limit of %s", at, sample.PeakRSS.Format(failed.peak), humanize.IBytes(r.MaxMemory))
		return folder.Ending{Limit: folder.MemoryLimit, Reason: reason}
	}
	if window := failed.failure().Window; window > 0 {
		at += " for " + sample.Seconds(window.Seconds())
	}
	end := Fault(failed.failure().Sample, r.MaxLag)
	end.Reason = at + ", " + end.Reason
	return end
}

// At reads like "at 2,700 nodes".
func (r Rules) At(size int) string {
	return "at " + r.Vary.Count(size)
}
