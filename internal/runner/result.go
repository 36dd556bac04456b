package runner

import (
	"context"
	"runtime"
	"time"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/dispatch/machine"
	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/loadgen/input"
)

// counters are read on either side of the window, while no load runs.
type counters struct {
	core.Totals
	allocated sample.Allocated
	cpu       cpuTimes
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
	return counters{totals, sample.Allocated{Objects: memory.Mallocs, Bytes: memory.TotalAlloc}, readCPUTimes()}
}

// runWindow follows warmUp. It returns the sample of a window that passed its audit.
func (h *harness) runWindow(ctx context.Context) (s sample.Sample, err error) {
	before := h.read()
	if err := h.driver.Run(ctx, h.world.End()); err != nil {
		return s, err
	}
	after, peak := h.read(), PeakMemory()
	if err := h.audit(); err != nil {
		return s, err
	}
	s = h.driver.Sample()
	s.Metrics[sample.Grants] = float64(after.Grants - before.Grants)
	s.Metrics[sample.GrantRate] = s.Metrics[sample.Grants] / s.Duration
	s.Metrics[sample.Preemptions] = float64(after.Queues[0].Preempted - before.Queues[0].Preempted)
	s.Metrics[sample.Conflicts] = float64(after.Conflicts - before.Conflicts)
	if host, measured := h.machine.(*machine.Real); measured {
		s.Metrics[sample.PeakRSS] = float64(peak)
		addProcessCounts(&s, host, before, after)
	}
	if h.HasScheduler() {
		h.world.Judge(&s, after.Capped-before.Capped)
	}
	return s, nil
}

// addProcessCounts adds what is of the whole process or machine.
func addProcessCounts(s *sample.Sample, host *machine.Real, before, after counters) {
	if off, paid := host.BlockError(); paid {
		s.Metrics[sample.BlockError] = off
	}
	s.Metrics[sample.Stolen] = (after.cpu.stolen - before.cpu.stolen).Seconds() / s.Duration
	s.Metrics[sample.OtherCPU] = after.cpu.takenSince(before.cpu, s.Duration, runtime.GOMAXPROCS(0))
	s.Allocated.Objects = after.allocated.Objects - before.allocated.Objects
	s.Allocated.Bytes = after.allocated.Bytes - before.allocated.Bytes
	allocations := float64(s.Allocated.Objects)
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
	s.Scenario = sc.Name
	s.Nodes = run.Nodes()
	s.Reservations = run.Reservations()
	s.Seed = sc.Seed
	s.Adapted = run.Adapted
	s.Stretch = run.Stretch()
	s.ClosedLoop = run.ClosedLoop()
	s.Strategy = run.Strategy.Name
	s.PreemptOn = run.Strategy.PreemptOn.String()
	s.Workers = run.Workers
	s.Procs = runtime.GOMAXPROCS(0)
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
