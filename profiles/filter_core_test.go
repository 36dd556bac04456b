package profiles

import (
	"bytes"
	"maps"
	"runtime/pprof"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/pprof/profile"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/plan"
	"github.com/rmbench/rmbench/core/resource"
	"github.com/rmbench/rmbench/locking"
	"github.com/rmbench/rmbench/locking/kit"
)

// lockUses has the runtime's stack of every use of a recordedLock, so that no goroutine has to wait for one.
var lockUses = pprof.NewProfile("rmbench.test/lock-uses")

type recordedLock struct{ sync.Mutex }

func (l *recordedLock) Lock() {
	lockUses.Add(new(int), 1)
	l.Mutex.Lock()
}

func (l *recordedLock) Unlock() {
	lockUses.Add(new(int), 1)
	l.Mutex.Unlock()
}

func TestARealProfileNamesOperationsAndNotTheirLockHelpers(t *testing.T) {
	k := kit.New(locking.Strategy{Name: "recorded", NewLock: func(locking.Class) locking.Locker { return new(recordedLock) }}, kit.Instruments{})
	config := core.Config{Queues: []core.QueueConfig{
		{Name: "a", Share: 0.5, Max: 1},
		{Name: "plan", Share: 0.5, Max: 1, Plan: &plan.Policy{Step: time.Second, InstantShare: 1, AverageShare: 1}},
	}}
	s, a := core.New(config, []core.RackID{0}, k, core.Hooks{}), k.NewActor(kit.RoleScheduler)
	slot := resource.Amount{Memory: 1024, VCores: 1}
	s.Join(a, 0, slot)
	require.NoError(t, s.Submit(a, 0, core.Submission{ID: 1, Queue: "root.a", Master: slot}))
	s.Heartbeat(a, 0, 0, nil, new(core.Reply))
	require.NoError(t, s.Withdraw(a, 1))
	require.Error(t, s.Reserve(a, 0, "root.plan", plan.Definition{}), "it books nothing")
	require.Error(t, s.Unreserve(a, "root.plan", "absent"))
	s.Remove(a, 0)

	var file bytes.Buffer
	require.NoError(t, lockUses.WriteTo(&file, 0))
	p, err := profile.Parse(&file)
	require.NoError(t, err)
	tidyBlock(p)
	leaves := map[string]bool{}
	for _, use := range p.Sample {
		leaves[strings.TrimPrefix(functions(use)[0], module+"core.")] = true
	}
	names := slices.Sorted(maps.Keys(leaves))
	for _, operation := range strings.Fields("Join Submit Heartbeat Withdraw Reserve Unreserve Remove") {
		assert.Contains(t, names, "(*Scheduler)."+operation)
	}
	for _, name := range names {
		assert.NotRegexp(t, `\.(enter|leave|call|changeNodes|editPlan|submitBooking|(un)?lock(Path)?)$`, name)
	}
}
