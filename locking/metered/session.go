package metered

import (
	"errors"
	"io"
	"maps"
	"runtime"
	"slices"
	"time"
)

// The errors of a call out of turn.
var (
	ErrRunning    = errors.New("metered: a lock profile is already running")
	ErrNotRunning = errors.New("metered: no lock profile is running")
)

// session is one profile, from its start to its stop.
type session struct {
	out   io.Writer
	began time.Time
}

func start(out io.Writer) (*session, error) {
	if !hasReaderCount || !hasReaderWait {
		return nil, errors.New("metered: the sync.RWMutex of " + runtime.Version() + " is not known to this version of rmbench")
	}
	books.mu.Lock()
	defer books.mu.Unlock()
	if books.running != nil {
		return nil, ErrRunning
	}
	books.begin()
	books.running = &session{out: out, began: time.Now()}
	return books.running, nil
}

// stop ends the running profile, if that is the wanted one or none is named.
func stop(wanted *session) (*session, *Recording, error) {
	books.mu.Lock()
	s := books.running
	if s == nil || wanted != nil && wanted != s {
		books.mu.Unlock()
		return nil, nil, ErrNotRunning
	}
	r, sites := books.snapshot(blockedRequests()) // inside the mutex, or a wait that ends now would count twice
	books.finish()
	books.mu.Unlock()
	return s, r.withStacks(sites), nil
}

// begin starts a profile. What is under way counts from now on.
func (l *ledger) begin() {
	l.number++
	for i := range slots {
		slots[i].store(0)
	}
	seedGenerators()
	l.clockCost = fastest(func() { now() })
	l.routineCost = routineCost()
	l.start = now()
	l.debt, l.spent, l.readings = 0, 0, 0
	newcomers.reset()
	for _, c := range l.classes {
		c.reset()
	}
	for a := range l.listed {
		a.instance = instance{profile: l.number, early: true, sharedAt: l.start}
		a.class.seen++
		a.history, a.attempts = nil, nil
		for i := range a.holds {
			a.holds[i].since, a.holds[i].shared = l.start-1, 0
		}
	}
	l.stopTick = startTick()
	coarse.time.store(int64(l.start))
	coarse.profile.store(l.number)
}

func (c *class) reset() {
	c.usage = usage{}
	c.holdLevel.store(0)
	c.waitLevel.store(0)
	for u := range c.standing {
		c.standing[u].store(0)
	}
}

func (l *ledger) finish() {
	coarse.profile.store(0)
	if l.stopTick != nil {
		l.stopTick()
	}
	l.running = nil
	l.prune()
	for _, c := range l.classes {
		c.reset()
	}
}

// snapshot is the running profile so far, with what is under way counted as far as it has come. It counts on copies.
func (l *ledger) snapshot(blocked []blocked) (*Recording, []*site) {
	end := now()
	saved := map[*class]usage{}
	for _, c := range l.classes {
		saved[c] = c.usage
		c.usage = c.clone()
	}
	var accounts []*account
	for original := range l.listed {
		a := *original
		a.history, a.attempts = slices.Clone(a.history), slices.Clone(a.attempts)
		l.countOpenHolds(&a, end)
		a.abandonAttempts()
		accounts = append(accounts, &a)
	}
	l.countOpenWaits(accounts, blocked, end)
	r, sites := l.recording(end - l.start)
	for _, c := range l.classes {
		c.usage = saved[c]
	}
	return r, sites
}

func (u usage) clone() usage {
	u.sampledHolders, u.tallies = maps.Clone(u.sampledHolders), maps.Clone(u.tallies)
	for pair, t := range u.tallies {
		copied := *t
		u.tallies[pair] = &copied
	}
	return u
}

// fastest is the time that a call takes when nothing disturbs it.
func fastest(call func()) time.Duration {
	const rounds, calls = 5, 100
	best := time.Hour
	for range rounds {
		began := now()
		for range calls {
			call()
		}
		best = min(best, now()-began)
	}
	return best / calls
}

// routineCost is about what the meter adds to an acquisition that it does not time.
func routineCost() time.Duration {
	var m meter
	m.class.store(&newcomers)
	return fastest(func() {
		var onStack byte
		if at := coarseTime(); !m.skips(writes, at, roll(&onStack)) {
			m.writer.store(int64(newTicket(untimed, odds{}, at)))
		}
	})
}
