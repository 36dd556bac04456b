package machine

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

const us = time.Microsecond

// fakeTime moves a microsecond with each reading, and its sleeps wake late.
type fakeTime struct {
	now, lateBy, yieldTakes time.Duration
	sleeps, yields          int
}

func (f *fakeTime) payer() *payer {
	return &payer{
		now:   func() time.Duration { f.now += us; return f.now },
		sleep: func(d time.Duration) { f.now += d + f.lateBy; f.sleeps++ },
		yield: func() { f.now += f.yieldTakes; f.yields++ },
	}
}

func TestTimeOffTheCoreDoesNotPayACost(t *testing.T) {
	clock := &fakeTime{yieldTakes: time.Second}
	clock.payer().burn(5 * Timeslice / 2)
	assert.Equal(t, 2, clock.yields)
	assert.InDelta(t, 2*time.Second+5*Timeslice/2, clock.now, float64(5*us))
}

func TestShortCostsYieldToo(t *testing.T) {
	clock := &fakeTime{}
	for p, i := clock.payer(), 0; i < 25; i++ {
		p.burn(Timeslice / 10)
	}
	assert.Equal(t, 2, clock.yields)
}

func TestLateWakeUpsAreMadeUpFor(t *testing.T) {
	clock := &fakeTime{lateBy: 80 * us}
	p := clock.payer()
	p.block(200 * us)
	for range 10 {
		assert.Equal(t, 200*us, p.block(200*us))
	}
	assert.Equal(t, 11, clock.sleeps)
}

func TestAStallIsNotRepaid(t *testing.T) {
	clock := &fakeTime{lateBy: time.Second}
	p := clock.payer()
	p.block(time.Millisecond)
	clock.lateBy = 0
	assert.InDelta(t, 10*time.Millisecond-mostEarly, p.block(5*time.Millisecond)+p.block(5*time.Millisecond), float64(5*us))
}

func TestAsleepTurnsCPUIntoBlock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // where a burn would never end
		r := &Real{Asleep: true}
		_, paid := r.BlockError()
		assert.False(t, paid)
		began := time.Now()
		r.NewPayer()(time.Second, time.Minute)
		assert.Equal(t, 61*time.Second, time.Since(began))
		off, paid := r.BlockError()
		assert.True(t, paid)
		assert.Zero(t, off)
	})
}

func TestACostIsPaidOnACoarseClock(t *testing.T) {
	for _, tick := range []time.Duration{100, 500 * us, 15625 * us} {
		var exact time.Duration
		now := func() time.Duration {
			exact += 40
			return exact.Truncate(tick)
		}
		p := &payer{now: now, clock: measureGrain(now), yield: func() { exact += time.Second }}
		began := exact
		for range 1000 {
			p.burn(30 * us)
		}
		onCore := (exact - began) % time.Second
		assert.InEpsilon(t, 30*time.Millisecond, onCore, 0.01, "with a tick of %v", tick)
	}
}
