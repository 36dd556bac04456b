package plan

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// BenchmarkAdmit times one reservation's whole life in a plan that stays at
// about the given size: its admission, and its part of the calls to Advance.
func BenchmarkAdmit(b *testing.B) {
	for _, shape := range []struct {
		name    string
		policy  Policy
		longest time.Duration
	}{
		{"seconds", Policy{50 * time.Millisecond, 1, 1, 0}, 20 * sec},
		{"limited", Policy{50 * time.Millisecond, 0.5, 0.25, time.Minute}, 20 * sec},
		{"day", Policy{sec, 0.5, 0.25, 24 * time.Hour}, 24 * time.Hour},
	} {
		for _, booked := range []int{1000, 10_000, 25_000} {
			b.Run(fmt.Sprintf("booked=%d/shape=%s", booked, shape.name), func(b *testing.B) {
				p, random := planOf(shape.policy, 8*int64(booked)), rand.New(rand.NewPCG(1, 2))
				shortest := shape.longest / 10
				gap := (shortest + shape.longest) / 2 / time.Duration(booked)
				stages, n := make([]Stage, 1), 0
				var changes []Change
				admit := func() {
					n++
					now, length := time.Duration(n)*gap, shortest+time.Duration(random.Int64N(int64(shape.longest-shortest)))
					if p.stepsDown(now) > p.step {
						changes = p.Advance(now, changes[:0])
					}
					stages[0] = Stage{1 + random.Int64N(8), 1, slots(1), length}
					d := Definition{ID(strconv.Itoa(n)), strconv.Itoa(n % 100), now, now + length + 2*shape.policy.Step, All, stages}
					if err := p.Admit(now, d); err != nil {
						require.NoError(b, err)
					}
				}
				for range 4 * booked {
					admit()
				}
				b.ReportAllocs()
				for b.Loop() {
					admit()
				}
				b.ReportMetric(float64(len(p.bookings)), "booked")
			})
		}
	}
}
