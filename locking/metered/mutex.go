// Package metered has a Mutex and an RWMutex that replace those of package sync, and that
// can say who holds them, for how long, and who waits for whom.
//
// Change the type of a lock, and call [StartProfile] and [StopProfile] or serve [Handler].
// Read the profile with "rmbench locks" or "go tool pprof".
//
// A quiet lock is recorded in full. A busy one is sampled, the more thinly the busier it is,
// and its holds and waits are the likelier to be recorded the longer they are.
//
// The package imports only the standard library and pprof's profile package.
// "rmbench locks test" puts these locks in a module's tests with no edit, and no import.
package metered

import "sync"

// Mutex is a [sync.Mutex] that appears in lock profiles. The zero value is unlocked.
// It must not be copied after first use.
type Mutex struct {
	mu    sync.Mutex
	meter meter
}

// Lock is [sync.Mutex.Lock].
func (m *Mutex) Lock() {
	if !isProfiling() {
		m.mu.Lock()
		if isProfiling() {
			m.meter.waitedSinceStart(writing{&m.mu})
		}
		return
	}
	var onStack byte
	at, dice := coarseTime(), roll(&onStack)
	if m.meter.skips(writes, at, dice) && m.mu.TryLock() {
		m.meter.writer.store(int64(newTicket(untimed, odds{}, at)))
		return
	}
	m.meter.acquire(writing{&m.mu}, writes, dice)
}

// TryLock is [sync.Mutex.TryLock].
func (m *Mutex) TryLock() bool {
	if !isProfiling() {
		return m.mu.TryLock()
	}
	return m.meter.try(writing{&m.mu}, writes) != 0
}

// Unlock is [sync.Mutex.Unlock].
func (m *Mutex) Unlock() {
	if t := ticket(m.meter.writer.load()); t != 0 || isProfiling() {
		m.meter.writer.store(0)
		if !t.isRoutine() {
			m.meter.releaseWrite(t)
		}
	}
	m.mu.Unlock()
}

// side is one way to take one lock of package sync.
type side interface {
	lock()
	tryLock() bool
	// readLock is the lock if this is its read side, and otherwise nil.
	readLock() *RWMutex
}

type writing struct{ mu *sync.Mutex }

func (w writing) lock()            { w.mu.Lock() }
func (w writing) tryLock() bool    { return w.mu.TryLock() }
func (writing) readLock() *RWMutex { return nil }

type mode uint8

const (
	write mode = iota
	read
)

func (m mode) String() string { return [...]string{"write", "read"}[m] }

func modeOf(s side) mode {
	if s.readLock() != nil {
		return read
	}
	return write
}
