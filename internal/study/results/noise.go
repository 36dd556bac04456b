package results

import (
	"fmt"
	"slices"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/words"
)

const (
	// largeFactor is a difference that no disturbance shared by interleaved samples makes.
	largeFactor = 5
	// muchStolen is well above the 1% of a window that can set a p99, since the kernel counts coarsely.
	muchStolen = 0.05
)

// doubt is a reason to name no winner, with what to change.
type doubt struct{ reason, advice string }

const (
	stopOthers   = "Stop the other processes, and repeat it."
	findCapacity = "The capacity command finds the size that each strategy sustains."
	addLoad      = "Give the scheduler more to do, with --cost-model yarn or more --nodes, or use a machine with more idle cores."
)

// doubt says why a pair's figures may be the machine's or the window's, and not the strategies'. It is nil if they are not.
func (t Table) doubt(p pair) *doubt {
	unit := p.unit
	if unit == t.Headline && isLag(unit) && p.best.IsOverloaded() {
		return &doubt{"both are overloaded, so their lag only measures the length of the run", findCapacity}
	}
	if t.forecast || !isTiming(unit) || t.isLarge(p, unit) {
		return nil
	}
	if reason := disturbance(slices.Concat(p.best.Samples, p.other.Samples)); reason.spoils() {
		return &doubt{reason.String(), stopOthers}
	}
	if p.ByOverload && p.other.behind == "" || !p.ByOverload && !isLag(unit) {
		return nil // skipped rounds, or a rate: lag does not explain it
	}
	if floor := t.floor(unit); floor > 0 && !p.ByOverload {
		if worse := p.other.Cells[unit]; worse.Median <= 2*floor || p.Significant && p.gap(unit) <= floor {
			return &doubt{fmt.Sprintf("%s against %s is within the noise floor, which is %s with no scheduler at all",
				p.best.Cells[unit], worse, unit.Format(floor)), addLoad}
		}
	}
	queue := p.other.queueFor(unit)
	if share := p.other.ShareOf(queue, sample.NotRunning); share > 0.5 {
		return &doubt{fmt.Sprintf("under %s the machine explains %s of the %s, as time in which its goroutine was not running",
			p.other.Strategy, words.Percent(share), WaitIn(queue)), addLoad}
	}
	return nil
}

// isLarge holds when the worse row is far above both the better one and the floor, for reasons of its own.
func (t Table) isLarge(p pair, unit sample.Unit) bool {
	if !isLag(unit) {
		a, b := p.best.Cells[unit].Median, p.other.Cells[unit].Median
		return p.Significant && min(a, b) > 0 && max(a, b) >= largeFactor*min(a, b)
	}
	queue := p.other.queueFor(unit)
	if p.ByOverload {
		unit = queue.P99()
	}
	return p.Significant && p.other.Cells[unit].Median >= largeFactor*max(p.best.Cells[unit].Median, t.floor(unit)) &&
		p.other.ShareOf(queue, sample.NotRunning) <= 0.75
}

// floor is the lag of the harness alone, or zero.
func (t Table) floor(unit sample.Unit) float64 {
	if t.Floor == nil || !isLag(unit) {
		return 0
	}
	return t.Floor.Cells[unit].Median
}

func isLag(unit sample.Unit) bool { return unit == sample.P99Worst || QueueOf(unit) != "" }

func isTiming(unit sample.Unit) bool {
	return !slices.Contains([]sample.Unit{sample.AllocsPerEvent, sample.AllocsPerGrant, sample.PeakRSS}, unit)
}

// otherLoad is what other processes took from some samples.
type otherLoad struct {
	disturbed, of int
	cores         float64 // the mean over the disturbed samples
}

func disturbance(samples []sample.Sample) otherLoad {
	load := otherLoad{of: len(samples)}
	for _, measured := range samples {
		if measured.Disturbed() {
			load.disturbed++
			load.cores += (measured.Metrics[sample.OtherCPU] - load.cores) / float64(load.disturbed)
		}
	}
	return load
}

// spoils holds for a quarter of the samples, which is enough to move a median's interval.
func (l otherLoad) spoils() bool { return l.disturbed > 0 && 4*l.disturbed >= l.of }

func (l otherLoad) String() string {
	return fmt.Sprintf("other processes took %.1f of the machine's cores in %d of %d runs", l.cores, l.disturbed, l.of)
}

// noteMachine adds what the machine did to the samples, whatever the outcome.
func (s *Study) noteMachine(finding *Finding) {
	var all []sample.Sample
	robbed := 0
	for _, run := range s.Runs() {
		all = append(all, *run)
		if run.Metrics[sample.Stolen] > muchStolen {
			robbed++
		}
	}
	if load := disturbance(all); load.disturbed > 0 {
		finding.warn("%s, which adds lag.", words.Capital(load.String()))
	}
	if robbed > 0 && 10*robbed >= len(all) {
		finding.warn("The host took over %s of a core from this machine in %d of %d runs, which adds lag.",
			words.Percent(muchStolen), robbed, len(all))
	}
	if m := s.Machine; !s.IsForecast() && m.Cores > 0 && slices.Max(append([]int{m.Procs}, s.Axes.Procs...)) > m.Cores {
		finding.warn("GOMAXPROCS was above this machine's %d cores, where goroutines take turns and do not scale.", m.Cores)
	}
}
