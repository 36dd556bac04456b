// Package machine is what a run's goroutines run on. [Real] is this computer. A forecast has a virtual one, with
// a Now method of its own, so that the same dispatcher, workers and clients serve both.
package machine

import (
	"context"
	"math"
	"time"
)

// Machine runs goroutines, and is how they let time pass.
type Machine interface {
	// Run calls main, which may start other goroutines. If ctx ends first, it calls interrupt.
	Run(ctx context.Context, interrupt, main func())
	Go(func())
	// Yield gives the caller's core to whoever waits for one.
	Yield()
	NewSleeper() Sleeper
	// NewPayer returns how one goroutine spends a declared cost: some time on a core, and some off it.
	NewPayer() func(cpu, block time.Duration)
}

// Forever is a sleep that only Wake ends.
const Forever = time.Duration(math.MaxInt64)

// Sleeper is where one goroutine waits.
type Sleeper interface {
	// Sleep returns when the time has passed, or at a Wake.
	Sleep(time.Duration)
	// Wake ends the sleep that is under way, or else the next one. Any goroutine may call it.
	Wake()
}
