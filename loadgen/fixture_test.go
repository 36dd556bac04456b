package loadgen

import (
	"bytes"
	"encoding/json"
	"io"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/dispatch"
	"github.com/rmbench/rmbench/core/dispatch/machine"
	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/loadgen/input"
	"github.com/rmbench/rmbench/loadgen/internal/testfiles"
	"github.com/rmbench/rmbench/loadgen/scenario"
	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
	_ "github.com/rmbench/rmbench/strategies"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// fixture is a world around the real scheduler, under one mutex.
type fixture struct {
	*World
	core   *core.Scheduler
	driver *dispatch.Driver
}

// fourNodes has room for 16 containers of 1 GiB.
const fourNodes = `
cluster: {heartbeat: 1s, nodes: [{count: 4, memory: 4GiB, vcores: 4}]}
queues: [{name: a}, {name: b}]
`

func parsed(t *testing.T, yaml string) *scenario.Scenario {
	t.Helper()
	sc, err := scenario.Parse("test.yaml", []byte(yaml))
	require.NoError(t, err)
	return sc
}

func newFixture(sc *scenario.Scenario, journal *Journal, observe func(core.Event)) *fixture {
	k := kit.New(locking.Strategy{NewLock: func(class locking.Class) locking.Locker {
		if class == locking.Scheduler {
			return new(sync.Mutex)
		}
		return nil
	}}, kit.Instruments{})
	config := dispatch.Config{Kit: k, Clock: new(dispatch.Clock), Machine: new(machine.Real), Workers: 1, Patience: time.Minute}
	if policy := sc.Scheduler.Preemption; policy != nil {
		config.PreemptFrom, config.PreemptEvery = sc.Warmup, policy.Interval
	}
	r := &fixture{core: core.New(sc.Scheduler, Racks(sc), k, core.Hooks{Observe: observe})}
	r.World = NewWorld(sc, r.core, journal)
	r.driver = dispatch.New(config, r.World, r.core)
	return r
}

func (r *fixture) play(t *testing.T, until time.Duration) {
	t.Helper()
	require.NoError(t, r.driver.Play(t.Context(), until))
	require.NoError(t, r.core.Audit())
}

// timedEvent is an event of the core, and its virtual time.
type timedEvent struct {
	core.Event
	at time.Duration
}

type history map[core.EventKind][]timedEvent

func (h history) times(kind core.EventKind) (times []time.Duration) {
	for _, e := range h[kind] {
		times = append(times, e.at)
	}
	return times
}

func played(t *testing.T, sc *scenario.Scenario) (r *fixture, h history) {
	t.Helper()
	h = history{}
	r = newFixture(sc, nil, func(e core.Event) { h[e.Kind] = append(h[e.Kind], timedEvent{e, r.driver.Now()}) })
	r.play(t, r.End())
	return r, h
}

func journalOf(t *testing.T, sc *scenario.Scenario) (lines []line) {
	t.Helper()
	var text bytes.Buffer
	r := journalled(sc, &text)
	r.play(t, r.End())
	for decoder := json.NewDecoder(&text); decoder.More(); {
		lines = append(lines, line{})
		require.NoError(t, decoder.Decode(&lines[len(lines)-1]))
	}
	return lines
}

func journalled(sc *scenario.Scenario, w io.Writer) (r *fixture) {
	journal := NewJournal(sc, w, func() time.Duration { return r.driver.Now() })
	r = newFixture(sc, journal, journal.Observe)
	return r
}

// judged runs a scenario with all its goroutines, on a fake clock.
func judged(t *testing.T, sc *scenario.Scenario) (s sample.Sample) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		r := newFixture(sc, nil, nil)
		r.play(t, sc.Opens())
		r.OpenWindow()
		before := r.core.Totals()
		require.NoError(t, r.driver.Run(t.Context(), r.End()))
		require.NoError(t, r.core.Audit())
		after := r.core.Totals()
		s = r.driver.Sample()
		s.Metrics[sample.Grants] = float64(after.Grants - before.Grants)
		s.Metrics[sample.Preemptions] = float64(after.Queues[0].Preempted - before.Queues[0].Preempted)
		r.Judge(&s, after.Capped-before.Capped)
	})
	return s
}

// loaded resolves options as a command does.
func loaded(t *testing.T, options input.Options) (sc *scenario.Scenario, warnings string) {
	t.Helper()
	run, err := input.Resolve(options)
	require.NoError(t, err)
	return run.Scenario, testfiles.Warnings(run.Warnings)
}
