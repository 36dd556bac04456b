package machine

import (
	"runtime"
	"time"
)

// Timeslice is how long a goroutine works off a CPU cost before it yields, as a thread would have to.
// Go alone would leave it its core for 10 ms or more, and that would be most of the measured lag.
const Timeslice = 200 * time.Microsecond

const (
	// shortestSleep is about what it takes to fall asleep and wake again. A shorter block is waited out by yielding.
	shortestSleep = 100 * time.Microsecond
	// mostEarly bounds how much of its past lateness a sleep makes up for. A stall of the machine is not repaid.
	mostEarly = 500 * time.Microsecond
)

// payer spends one goroutine's declared costs.
type payer struct {
	now   func() time.Duration
	sleep func(time.Duration)
	yield func()

	clock grain

	unyielded float64       // nanoseconds of CPU since the last yield
	overslept time.Duration // so far, and still to be made up for
}

// NewPayer implements [Machine].
func (r *Real) NewPayer() func(cpu, block time.Duration) {
	zero := time.Now()
	p := &payer{now: func() time.Duration { return time.Since(zero) }, sleep: r.NewSleeper().Sleep, yield: runtime.Gosched}
	return func(cpu, block time.Duration) {
		if r.Asleep {
			cpu, block = 0, cpu+block
		}
		if cpu > 0 {
			p.clock = ownGrain()
			p.burn(cpu)
		}
		if block > 0 {
			r.elapsed.Add(int64(p.block(block)))
			r.declared.Add(int64(block))
		}
	}
}

// BlockError is the time that block costs took over the time that they declared, less one. It is false if none was paid.
func (r *Real) BlockError() (float64, bool) {
	declared := r.declared.Load()
	return float64(r.elapsed.Load())/float64(declared) - 1, declared > 0
}

// burn does not count time off the core, or goroutines under separate locks would share the price.
func (p *payer) burn(cost time.Duration) {
	last := p.now()
	for left := float64(cost); left > 0; {
		if p.unyielded >= float64(Timeslice) {
			p.unyielded = 0
			p.yield()
		}
		now := p.now()
		spent := p.clock.onCore(now - last)
		left -= spent
		p.unyielded += spent
		last = now
	}
}

// block returns how long it took. A sleeper always wakes late, so each sleep is cut short by what the earlier ones overran.
func (p *payer) block(cost time.Duration) time.Duration {
	began := p.now()
	if sleep := cost - p.overslept; sleep >= shortestSleep {
		p.sleep(sleep)
	} else {
		for p.now()-began < sleep {
			p.yield()
		}
	}
	took := p.now() - began
	p.overslept = min(p.overslept+took-cost, mostEarly)
	return took
}
