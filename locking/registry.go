package locking

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
)

// Any strategy's name may have this suffix, which lets readers share reports of up to this age.
const (
	snapshotsSuffix = "+snapshots"
	snapshotsAge    = 10 * time.Millisecond
)

var registry struct {
	sync.Mutex // guards the rest
	builtIn    []Strategy
	own        []Strategy // the user's
}

// A name may not end in a hyphen and digits, which benchstat would read as GOMAXPROCS.
var validName = regexp.MustCompile(`^([a-z0-9]+-)*[0-9]*[a-z][a-z0-9]*$`)

// harnessAlone is not a strategy, and would hide one of the same name.
const harnessAlone = "no-scheduler"

// Register adds a strategy to every command and benchmark of this program. It takes the place of a built-in one
// with the same name, so that a new release never changes what a user's program measures.
// It panics if the strategy is incomplete or has been registered before.
func Register(s Strategy) { add(&registry.own, s) }

// RegisterBuiltIn is Register for package strategies.
func RegisterBuiltIn(s Strategy) { add(&registry.builtIn, s) }

func add(list *[]Strategy, s Strategy) {
	registry.Lock()
	defer registry.Unlock()
	switch {
	case !validName.MatchString(s.Name):
		panic(fmt.Sprintf("locking: strategy name %q: want lower-case words joined by hyphens, the last not a number", s.Name))
	case s.Name == harnessAlone:
		panic(fmt.Sprintf("locking: strategy name %q is kept for runs without a scheduler", s.Name))
	case s.PreemptOn > OnGoroutine:
		panic(fmt.Sprintf("locking: strategy %q has an unknown PreemptOn, %d", s.Name, uint8(s.PreemptOn)))
	case s.Counters > Atomic:
		panic(fmt.Sprintf("locking: strategy %q has unknown Counters, %d", s.Name, s.Counters))
	case s.NewLock == nil && s.NewLocks == nil:
		panic(fmt.Sprintf("locking: strategy %q has no NewLock", s.Name))
	case slices.ContainsFunc(*list, s.hasNameOf):
		panic(fmt.Sprintf("locking: strategy %q is registered twice", s.Name))
	}
	for op, access := range s.SchedulerAccess {
		switch {
		case op >= OpCount || access > Exclusive:
			panic(fmt.Sprintf("locking: strategy %q has an unknown operation or access in SchedulerAccess", s.Name))
		case access < op.Access() && s.NewMap == nil:
			panic(fmt.Sprintf("locking: strategy %q weakens the scheduler lock for %s, and so needs a NewMap", s.Name, op))
		}
	}
	*list = append(*list, s)
}

func (s Strategy) hasNameOf(other Strategy) bool { return s.Name == other.Name }

// Strategies returns the built-in strategies and then the user's own, in order of registration.
func Strategies() []Strategy {
	registry.Lock()
	defer registry.Unlock()
	isReplaced := func(s Strategy) bool { return slices.ContainsFunc(registry.own, s.hasNameOf) }
	return append(slices.DeleteFunc(slices.Clone(registry.builtIn), isReplaced), registry.own...)
}

// IsBuiltIn reports whether a name is that of a built-in strategy, and not of one of the user's own.
func IsBuiltIn(name string) bool {
	registry.Lock()
	defer registry.Unlock()
	named := Strategy{Name: name}.hasNameOf
	return slices.ContainsFunc(registry.builtIn, named) && !slices.ContainsFunc(registry.own, named)
}

// Lookup returns the registered strategy with this name. NAME+snapshots adds shared reports to it.
func Lookup(name string) (Strategy, error) {
	base, shares := strings.CutSuffix(strings.ToLower(strings.TrimSpace(name)), snapshotsSuffix)
	all := Strategies()
	names := make([]string, len(all))
	for i, s := range all {
		names[i] = s.Name
		if s.Name != base {
			continue
		}
		if shares {
			s.Name, s.Summary = s.Name+snapshotsSuffix, s.Summary+"; snapshots for readers"
			s.SnapshotAge = cmp.Or(s.SnapshotAge, snapshotsAge)
		}
		return s, nil
	}
	return Strategy{}, fmt.Errorf("unknown strategy %q; the known ones are %s, each with or without %s", name, strings.Join(names, ", "), snapshotsSuffix)
}
