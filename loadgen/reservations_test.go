package loadgen

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/loadgen/scenario"
)

// bookingStorm books two reservations a second, and ten in the seconds from 10 to 14 of every 40.
const bookingStorm = `
warmup: 7s
duration: 80s
cluster: {nodes: [{count: 40, memory: 16GiB, vcores: 16}]}
queues: [{name: a, reservable: true}, {name: b, reservable: true}]
reservations: {active: 20, share: 0.2, memory: 1GiB, duration: 10s, bursts: {every: 40s, length: 4s, factor: 5, at: 10s}}
`

func TestBookingsComeInBursts(t *testing.T) {
	sc := parsed(t, bookingStorm)
	assert.Equal(t, 40*time.Second, sc.Cycle())
	b := newFixture(sc, nil, nil).reservationClient
	booked := map[int]float64{} // by the second since time zero
	for due := b.Next(); due < b.End(); due = b.Next() {
		booked[int((due-sc.Warmup+time.Hour)/time.Second)-3600]++
		start, end := b.span(b.number)
		require.Equal(t, 10*time.Second, end-start)
		require.LessOrEqual(t, due, start)
		next, _ := b.span(b.number + b.slots)
		require.LessOrEqual(t, end, next, "a slot has one application at a time")
	}
	for second := range 80 {
		want := 2.0
		if phase := second % 40; 10 <= phase && phase < 14 {
			want = 10
		}
		assert.InDelta(t, want, booked[second], 1, "second %d", second)
	}

	sc.SpeedUp(2)
	assert.Equal(t, scenario.Bursts{At: 5 * time.Second, Every: 20 * time.Second, Length: 2 * time.Second, Factor: 5}, sc.Reservations.Bursts)
}

func TestEachBookingOfABurstGetsItsApplication(t *testing.T) {
	r, _ := played(t, parsed(t, bookingStorm))
	b := r.reservationClient
	require.NoError(t, b.rejection)
	assert.Nil(t, r.refusal.Load())
	started := map[string]bool{}
	for _, l := range journalOf(t, parsed(t, bookingStorm)) {
		if l.Event == "grant" {
			started[l.App] = true
		}
	}
	// 20 at first, two a second, and 32 more in each burst. The last few are booked and have not begun.
	assert.InDelta(t, 20+2*87+2*32, len(started), 6)
}

func TestBurstsOfBookingsCountTowardsTheLimits(t *testing.T) {
	_, err := scenario.Overrides{Reservations: 2_000_000}.Parse("a.yaml", []byte(bookingStorm))
	assert.ErrorContains(t, err, "above the limit")
}
