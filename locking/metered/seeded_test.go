package metered_test

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/rmbench/rmbench/locking/metered"
)

var seeds = flag.Uint64("seeds", 8, "how many programs TestGeneratedPrograms makes")

// watched is a lock beside the truth about it, which the world's mutex guards.
type watched struct {
	metered.RWMutex
	holders, waiters []string
}

// generated is a random program that keeps the true totals by function.
type generated struct {
	*world
	// Locks are taken in the order of these fields. The second is taken only through a helper.
	outer, helped, inner watched

	taken, failed     counts
	held, wait, blame durations
}

func without(names []string, name string) []string {
	i := slices.Index(names, name)
	return slices.Delete(names, i, i+1)
}

func (g *generated) asks(l *watched, name string) {
	g.locked(func() { l.waiters = append(l.waiters, name) })
}

func (g *generated) has(l *watched, name string) {
	g.locked(func() {
		l.waiters, l.holders = without(l.waiters, name), append(l.holders, name)
		g.taken[name]++
	})
}

func (g *generated) leaves(l *watched, name string) {
	g.locked(func() { l.holders = without(l.holders, name) })
}

func (g *generated) count(d time.Duration) {
	for _, l := range []*watched{&g.outer, &g.helped, &g.inner} {
		for _, waiter := range l.waiters {
			g.wait[waiter] += d
		}
		for _, holder := range l.holders {
			g.held[holder] += d
			g.blame[holder] += d * time.Duration(len(l.waiters)) / time.Duration(len(l.holders))
		}
	}
}

func (g *generated) write(d time.Duration) {
	g.asks(&g.outer, "write")
	g.outer.Lock()
	defer g.outer.Unlock()
	g.has(&g.outer, "write")
	g.sleep(d)
	g.leaves(&g.outer, "write")
}

func (g *generated) read(d time.Duration) {
	g.asks(&g.outer, "read")
	g.outer.RLock()
	g.has(&g.outer, "read")
	g.sleep(d)
	g.leaves(&g.outer, "read")
	g.outer.RUnlock()
}

func (g *generated) nest(d time.Duration) {
	g.asks(&g.outer, "nest")
	g.outer.RLock()
	defer g.outer.RUnlock()
	g.has(&g.outer, "nest")
	g.descend(d)
	g.leaves(&g.outer, "nest")
}

func (g *generated) descend(d time.Duration) { g.nested(d) }

func (g *generated) nested(d time.Duration) {
	g.asks(&g.inner, "nested")
	g.inner.Lock()
	defer g.inner.Unlock()
	g.has(&g.inner, "nested")
	g.sleep(d)
	g.leaves(&g.inner, "nested")
}

func (g *generated) open(valid bool) bool {
	g.asks(&g.outer, "open")
	g.outer.RLock()
	g.has(&g.outer, "open")
	if !valid {
		g.leaves(&g.outer, "open")
		g.outer.RUnlock()
	}
	return valid
}

func (g *generated) finish(d time.Duration) {
	g.sleep(d)
	g.leaves(&g.outer, "open")
	g.outer.RUnlock()
}

func (g *generated) transact(d time.Duration) { g.attend(d, false) }
func (g *generated) handOn(d time.Duration)   { g.attend(d, true) }

func (g *generated) attend(d time.Duration, handOn bool) {
	switch {
	case !g.open(d%5 != 0):
	case handOn:
		g.spawn(func() { g.finish(d) })
		g.sleep(d)
	default:
		g.finish(d)
	}
}

func (g *generated) attempt(d time.Duration) {
	if !g.inner.TryLock() {
		g.locked(func() { g.failed["attempt"]++ })
		return
	}
	defer g.inner.Unlock()
	g.asks(&g.inner, "attempt")
	g.has(&g.inner, "attempt")
	g.sleep(d)
	g.leaves(&g.inner, "attempt")
}

func with[T any](g *generated, name T, d time.Duration) {
	g.asks(&g.helped, fmt.Sprint(name))
	g.helped.Lock()
	defer g.helped.Unlock()
	g.has(&g.helped, fmt.Sprint(name))
	g.sleep(d)
	g.leaves(&g.helped, fmt.Sprint(name))
}

func (g *generated) load(d time.Duration)  { with(g, "load", d) }
func (g *generated) store(d time.Duration) { with(g, "store", d) }

// peek is so busy that the outer lock is sampled.
func (g *generated) peek(time.Duration) {
	for range 20 {
		g.asks(&g.outer, "peek")
		g.outer.RLock()
		g.has(&g.outer, "peek")
		g.leaves(&g.outer, "peek")
		g.outer.RUnlock()
	}
}

func (g *generated) run(random *rand.Rand) {
	// Holds and rests are from 0.3 to 30 ms.
	length := func() time.Duration { return 300 * time.Microsecond << random.IntN(7) }
	start := func(step func(time.Duration), hold, rest time.Duration) {
		own := rand.New(rand.NewPCG(random.Uint64(), 0))
		g.repeat(rest, func() { step(hold/2 + time.Duration(own.Int64N(int64(hold)))) })
	}
	helpedHold := length()
	start(g.load, helpedHold, helpedHold)
	start(g.store, helpedHold, helpedHold)
	steps := []func(time.Duration){g.write, g.read, g.nest, g.descend, g.transact, g.handOn, g.attempt}
	for range 4 + random.IntN(8) {
		start(steps[random.IntN(len(steps))], length(), length())
	}
	if random.IntN(2) == 0 {
		start(g.peek, ms, ms/2)
	}
	g.sleep(3 * time.Second)
}

func total[T int64 | time.Duration](figures map[string]T) (sum T) {
	for _, figure := range figures {
		sum += figure
	}
	return sum
}

// compare checks the sum, and each function that has a tenth of it. Sampling gives smaller ones a larger error.
func compare[T int64 | time.Duration](t *testing.T, what string, truth, got map[string]T) {
	t.Helper()
	if total(truth) == 0 {
		assert.Zero(t, total(got), what)
		return
	}
	near(t, total(truth), total(got), what)
	for name, figure := range truth {
		if figure >= total(truth)/10 {
			near(t, figure, got[name], "%s of %s: %v against %v", what, name, got, truth)
		}
	}
}

func TestGeneratedPrograms(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			g := &generated{world: newWorld(t), taken: counts{}, failed: counts{}, held: durations{}, wait: durations{}, blame: durations{}}
			g.passing = g.count
			got := g.profile(func() { g.run(rand.New(rand.NewPCG(seed, 0))) })

			failed, wait, blame := counts{}, durations{}, durations{}
			for _, w := range got.Waits {
				failed[lastWord(w.Waiter)] += w.FailedTries
				wait[lastWord(w.Waiter)] += time.Duration(w.Seconds * 1e9)
				blame[lastWord(w.Holder)] += time.Duration(w.Seconds * 1e9)
			}
			near(t, total(g.taken), total(got.acquisitions))
			compare(t, "failed tries", g.failed, failed)
			compare(t, "holds", g.held, got.hold)
			compare(t, "waits", g.wait, wait)
			compare(t, "blame", g.blame, blame)
			worst := slices.MaxFunc(slices.Collect(maps.Keys(g.blame)), func(a, b string) int { return cmp.Compare(g.blame[a], g.blame[b]) })
			assert.InEpsilon(t, g.blame[worst], g.blame[got.worstHolder()], 0.02, "the worst holder is %s, or ties with it", worst)
		})
	}
}
