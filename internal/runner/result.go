package runner

import (
	"runtime"
	"time"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/dispatch/machine"
	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/loadgen/input"
)

// counters are read on either side of the window, while no load runs.
type counters struct {
	grants, preemptions, conflicts int64
	allocations                    uint64
	cpu                            cpuTimes
}

// cpuTimes is the CPU that the run could not have.
type cpuTimes struct {
	stolen time.Duration // kept from it by a hypervisor or a quota
	others time.Duration // used by other processes
	cores  int           // on which it may run
}

// takenSince is the cores that other processes took from a run of procs threads. Those that it could never use do not count.
func (t cpuTimes) takenSince(before cpuTimes, seconds float64, procs int) float64 {
	spare := max(t.cores-procs, 0)
	return (t.others-before.others).Seconds()/seconds - float64(spare)
}

func (h *harness) read() counters {
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	totals := core.Totals{Queues: make([]core.Status, 1)}
	if h.scheduler != nil {
		totals = h.scheduler.Totals()
	}
	return counters{totals.Grants, totals.Queues[0].Preempted, totals.Conflicts, memory.Mallocs, readCPUTimes()}
}

// result is the sample of a window that has ended.
func (h *harness) result(before, after counters) sample.Sample {
	s := h.driver.Sample()
	grants := float64(after.grants - before.grants)
	s.Metrics[sample.Grants], s.Metrics[sample.GrantRate] = grants, grants/s.Duration
	s.Metrics[sample.Preemptions] = float64(after.preemptions - before.preemptions)
	s.Metrics[sample.Conflicts] = float64(after.conflicts - before.conflicts)
	if host, ok := h.machine.(*machine.Real); ok {
		if off, paid := host.BlockError(); paid {
			s.Metrics[sample.BlockError] = off
		}
	}
	if h.HasScheduler() {
		h.world.Judge(&s)
	}
	return s
}

// addProcessCounts adds what is of the whole process or machine.
func addProcessCounts(s *sample.Sample, before, after counters) {
	s.Metrics[sample.Stolen] = (after.cpu.stolen - before.cpu.stolen).Seconds() / s.Duration
	s.Metrics[sample.OtherCPU] = after.cpu.takenSince(before.cpu, s.Duration, runtime.GOMAXPROCS(0))
	allocations := float64(after.allocations - before.allocations)
	if events := s.Metrics[sample.EventRate] * s.Duration; events > 0 {
		s.Metrics[sample.AllocsPerEvent] = allocations / events
	}
	if grants := s.Metrics[sample.Grants]; grants > 0 {
		s.Metrics[sample.AllocsPerGrant] = allocations / grants
	}
}

// describe adds the run's settings.
func describe(s *sample.Sample, run *input.Run) {
	sc := run.Scenario
	s.Scenario, s.Nodes, s.Reservations, s.Seed, s.ClosedLoop = sc.Name, run.Nodes(), run.Reservations(), sc.Seed, run.ClosedLoop()
	s.Strategy, s.PreemptOn, s.Workers, s.Procs = run.Strategy.Name, run.Strategy.PreemptOn.String(), run.Workers, runtime.GOMAXPROCS(0)
	s.CostModel = run.CostModel()
	if s.CostModel != nil {
		s.Costs = map[string]float64{}
		for _, c := range s.CostModel.Costs {
			s.Costs[c.Op] = c.CPU
		}
	}
	if s.ClosedLoop {
		s.Bursts = max(s.Bursts, 1)
	}
	if other, ok := s.Metrics[sample.OtherCPU]; ok {
		// The kernel counts in hundredths of a second, so a short window cannot tell a few of them from nothing.
		const resolution = 0.02
		s.Metrics[sample.OtherCPU] = max(other-resolution/(s.Duration*float64(max(s.Bursts, 1))), 0)
	}
	s.MaxLag = sc.MaxLag.Seconds()
	s.Derive()
}
