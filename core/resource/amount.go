// Package resource is the arithmetic of memory and vcores that the scheduler,
// the plan and the load generator share.
package resource

import (
	"fmt"
	"math"
)

// The largest totals of one cluster. Both fit in one word, so that a queue's
// usage changes in a single compare-and-swap.
const (
	vcoreBits = 27
	MaxVCores = 1<<vcoreBits - 1
	MaxMemory = 1<<(63-vcoreBits) - 1
)

// Amount is a quantity of memory, in MiB, and of virtual cores.
type Amount struct {
	Memory, VCores int64
}

// Unlimited is the largest amount that packs.
var Unlimited = Amount{MaxMemory, MaxVCores}

// Add returns a + b.
func (a Amount) Add(b Amount) Amount { return Amount{a.Memory + b.Memory, a.VCores + b.VCores} }

// Sub returns a - b, which may be negative.
func (a Amount) Sub(b Amount) Amount { return Amount{a.Memory - b.Memory, a.VCores - b.VCores} }

// Times returns n of a.
func (a Amount) Times(n int64) Amount { return Amount{a.Memory * n, a.VCores * n} }

// Scale returns a times f, rounded half up.
func (a Amount) Scale(f float64) Amount {
	return Amount{int64(math.Floor(float64(a.Memory)*f + 0.5)), int64(math.Floor(float64(a.VCores)*f + 0.5))}
}

// Min returns the smaller of each resource.
func (a Amount) Min(b Amount) Amount { return Amount{min(a.Memory, b.Memory), min(a.VCores, b.VCores)} }

// Max returns the larger of each resource.
func (a Amount) Max(b Amount) Amount { return Amount{max(a.Memory, b.Memory), max(a.VCores, b.VCores)} }

// Fits reports whether room has at least a of both resources.
func (a Amount) Fits(room Amount) bool { return a.Memory <= room.Memory && a.VCores <= room.VCores }

// TimesIn returns how often a, which has some memory, fits in room. Dividing, where multiplying could overflow, makes any count safe.
func (a Amount) TimesIn(room Amount) int64 {
	if !a.Fits(room) {
		return 0
	}
	times := room.Memory / max(a.Memory, 1)
	if a.VCores > 0 {
		times = min(times, room.VCores/a.VCores)
	}
	return times
}

// IsZero reports whether a is nothing at all.
func (a Amount) IsZero() bool { return a == Amount{} }

// Share returns a's dominant share of total. A resource that total lacks is
// left out, so the result is never NaN or infinite.
func (a Amount) Share(total Amount) float64 {
	var share float64
	if total.Memory > 0 {
		share = float64(a.Memory) / float64(total.Memory)
	}
	if total.VCores > 0 {
		share = max(share, float64(a.VCores)/float64(total.VCores))
	}
	return share
}

// Pack returns a as one word. Packed amounts add and subtract as integers,
// as long as the result lies between zero and [Unlimited].
func (a Amount) Pack() int64 { return a.Memory<<vcoreBits + a.VCores }

// Unpack is the inverse of [Amount.Pack].
func Unpack(word int64) Amount { return Amount{word >> vcoreBits, word & MaxVCores} }

func (a Amount) String() string { return fmt.Sprintf("%d MiB and %d vcores", a.Memory, a.VCores) }
