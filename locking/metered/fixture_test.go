package metered_test

import (
	"bytes"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/pprof/profile"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/locking/metered"
	"github.com/rmbench/rmbench/profiles"
)

const ms = time.Millisecond

// sums is a profile by the last word of each site's name. A wait is named "waiter for holder".
type sums struct {
	acquisitions, contentions map[string]int64
	hold, delay               map[string]time.Duration
	*profile.Profile
	*profiles.Locks
}

const own = "github.com/rmbench/rmbench/locking/metered_test."

func lastWord(name string) string { return name[strings.LastIndex(name, ".")+1:] }

func (s sums) instances() (count int64) {
	for _, lock := range s.Locks.Locks {
		count += lock.Instances
	}
	return count
}

func startProfile(t *testing.T) (stop func() sums) {
	var encoded bytes.Buffer
	require.NoError(t, metered.StartProfile(&encoded))
	t.Cleanup(func() { _ = metered.StopProfile() })
	return func() sums {
		require.NoError(t, metered.StopProfile())
		return parse(t, encoded.Bytes())
	}
}

func parse(t *testing.T, data []byte) sums {
	p, err := profile.ParseData(data)
	require.NoError(t, err)
	s := sums{map[string]int64{}, map[string]int64{}, map[string]time.Duration{}, map[string]time.Duration{}, p, profiles.SumLocks(p)}
	for _, sample := range p.Sample {
		site := lastWord(sample.Location[0].Line[0].Function.Name)
		if holder := sample.Label["holder"]; holder != nil {
			site += " for " + lastWord(holder[0])
			s.contentions[site] += sample.Value[2]
			s.delay[site] += time.Duration(sample.Value[3])
		} else {
			s.acquisitions[site] += sample.Value[0]
			s.hold[site] += time.Duration(sample.Value[1])
		}
	}
	for pair, delay := range s.delay {
		if delay == 0 {
			delete(s.delay, pair)
		}
	}
	return s
}

// actor is a goroutine that takes a lock, and keeps it until it is told to leave.
type actor struct{ entered, told, left chan struct{} }

// The call sites.
func alpha(l sync.Locker, inside func()) { l.Lock(); defer l.Unlock(); inside() }
func beta(l sync.Locker, inside func())  { l.Lock(); inside(); l.Unlock() }
func delta(l sync.Locker, inside func()) { l.Lock(); inside(); l.Unlock() }

func gamma(l sync.Locker, inside func()) {
	l.Lock()
	defer func() { l.Unlock() }()
	inside()
}

type callSite func(l sync.Locker, inside func())

func nothing() {}

func launch(site callSite, l sync.Locker) *actor {
	a := &actor{make(chan struct{}), make(chan struct{}), make(chan struct{})}
	go func() {
		defer close(a.left)
		site(l, func() {
			close(a.entered)
			<-a.told
		})
	}()
	return a
}

// holding returns once the actor has the lock.
func holding(site callSite, l sync.Locker) *actor { return launch(site, l).enter() }

// waiting returns once the actor is blocked.
func waiting(site callSite, l sync.Locker) *actor {
	before := blocked()
	a := launch(site, l)
	for blocked() == before {
		runtime.Gosched()
	}
	return a
}

// blocked counts the goroutines that are parked on a lock, other than the ledger's.
func blocked() (count int) {
	dump := make([]byte, 1<<20)
	for goroutine := range strings.SplitSeq(string(dump[:runtime.Stack(dump, true)]), "\n\n") {
		state, _, _ := strings.Cut(goroutine, "\n")
		if strings.Contains(state, "Mutex.") && !strings.Contains(goroutine, "ledger") {
			count++
		}
	}
	return count
}

func (a *actor) enter() *actor {
	<-a.entered
	return a
}

func (a *actor) leave() {
	close(a.told)
	<-a.left
}

// heat makes a lock so busy that nearly none of its acquisitions are traced.
func heat(l sync.Locker) {
	for range 300_000 {
		delta(l, nothing)
	}
}
