package locking

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func noLock(Class) Locker { return nil }

func forgetStrategies() { registry.builtIn, registry.own = nil, nil }

func register(t *testing.T, names ...string) {
	t.Cleanup(forgetStrategies)
	for _, name := range names {
		Register(Strategy{Name: name, NewLock: noLock})
	}
}

func TestLookup(t *testing.T) {
	register(t, "zebra", "2-phase", "striped-16x")
	found, err := Lookup(" Zebra\n")
	require.NoError(t, err)
	assert.Equal(t, "zebra", found.Name)

	Strategies()[0].Name = "a copy"
	_, err = Lookup("okapi")
	assert.EqualError(t, err, `unknown strategy "okapi"; the known ones are zebra, 2-phase, striped-16x, each with or without +snapshots`)
}

func TestRegisterRefuses(t *testing.T) {
	register(t, "taken")
	refusal := func(s Strategy) (text string) {
		defer func() { text, _ = recover().(string) }()
		Register(s)
		return ""
	}
	for _, name := range []string{"", "Upper", "two words", "a,b", "a/b", "a=b", "striped-16", "-a", "a-", "a--b", "a\n"} {
		assert.Contains(t, refusal(Strategy{Name: name, NewLock: noLock}), "want lower-case words", "%q", name)
	}
	for want, s := range map[string]Strategy{
		"registered twice":    {Name: "taken", NewLock: noLock},
		"has no NewLock":      {Name: "empty"},
		"without a scheduler": {Name: "no-scheduler", NewLock: noLock},
		"unknown PreemptOn":   {Name: "lane", NewLock: noLock, PreemptOn: OnGoroutine + 1},
		"needs a NewMap":      {Name: "weak", NewLock: noLock, SchedulerAccess: map[Op]Access{OpSubmit: Shared}},
		"unknown Counters":    {Name: "counters", NewLock: noLock, Counters: Atomic + 1},
	} {
		assert.Contains(t, refusal(s), want)
	}
	assert.Len(t, Strategies(), 1)
}

func TestNames(t *testing.T) {
	for op := range OpCount {
		info := op.Info()
		assert.NotContains(t, []string{info.Name, info.Doing, info.Holder, info.Each}, "", "operation %d", op)
		assert.Contains(t, info.Locks, Scheduler, info.Name)
		named, err := OpNamed(" " + strings.ToUpper(info.Name))
		require.NoError(t, err)
		assert.Equal(t, op, named)
	}

	lane, err := ParseLane(" Goroutine ")
	require.NoError(t, err)
	assert.Equal(t, OnGoroutine, lane)
	_, err = ParseLane("thread")
	assert.EqualError(t, err, `unknown lane "thread"; the known ones are dispatcher, scheduler, goroutine`)
}

func TestAnyStrategyMayShareReports(t *testing.T) {
	register(t, "zebra")
	found, err := Lookup("Zebra+Snapshots ")
	require.NoError(t, err)
	assert.Equal(t, "zebra+snapshots", found.Name)
	assert.Equal(t, snapshotsAge, found.SnapshotAge)
	assert.Zero(t, Strategies()[0].SnapshotAge)
}

func TestAUsersStrategyKeepsItsNameWhicheverIsRegisteredFirst(t *testing.T) {
	for _, ownOnRequest := range []bool{false, true} {
		for _, builtInOnRequest := range []bool{false, true} {
			builtIn := func() { RegisterBuiltIn(Strategy{Name: "fair", NewLock: noLock, OnRequest: builtInOnRequest}) }
			own := func() { Register(Strategy{Name: "fair", NewLock: noLock, OnRequest: ownOnRequest, Summary: "own"}) }
			for _, order := range [][]func(){{builtIn, own}, {own, builtIn}} {
				order[0]()
				order[1]()
				require.Len(t, Strategies(), 1)
				assert.Equal(t, "own", Strategies()[0].Summary)
				assert.False(t, IsBuiltIn("fair"))
				forgetStrategies()
			}
		}
	}
}
