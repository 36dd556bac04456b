// Package metered has a Mutex and an RWMutex that replace those of package sync, and that
// can say who holds them, for how long, and who waits for whom.
//
// Change the type of a lock, and call [StartProfile] and [StopProfile] or serve [Handler].
// Read the profile with "rmbench locks" or "go tool pprof".
//
// Every wait is timed. So is a sample of the other acquisitions, which thins as a call site
// gets busier, and a coarse clock catches the long holds that the sample would miss.
//
// The package imports only the standard library and pprof's profile package.
package metered

import "sync"

// Mutex is a [sync.Mutex] that appears in lock profiles. The zero value is unlocked.
// It must not be copied after first use.
type Mutex struct {
	mu     sync.Mutex
	meter  meter
	writes sampler
}

// Lock is [sync.Mutex.Lock].
func (m *Mutex) Lock() {
	tick := loadTick()
	switch {
	case tick == notProfiling:
		m.mu.Lock()
		if loadTick() != notProfiling {
			m.meter.waitedSinceStart(write)
		}
	case m.meter.hasWaiters() || !m.mu.TryLock():
		m.meter.contend(write, &m.writes, &m.mu)
	case !m.writes.skips(tick):
		m.meter.count(write, &m.writes, tick)
	}
}

// TryLock is [sync.Mutex.TryLock]. A failure is not a wait, and is not recorded.
func (m *Mutex) TryLock() bool {
	return m.mu.TryLock() && m.meter.tried(write, &m.writes)
}

// Unlock is [sync.Mutex.Unlock].
func (m *Mutex) Unlock() {
	if m.meter.isWatched() || m.writes.heldLong() {
		m.meter.release(write, &m.writes)
	}
	m.mu.Unlock()
}

// RWMutex is a [sync.RWMutex] that appears in lock profiles. The zero value is unlocked.
// It must not be copied after first use.
type RWMutex struct {
	mu            sync.RWMutex
	meter         meter
	reads, writes sampler
}

// Lock is [sync.RWMutex.Lock].
func (m *RWMutex) Lock() {
	tick := loadTick()
	switch {
	case tick == notProfiling:
		m.mu.Lock()
		if loadTick() != notProfiling {
			m.meter.waitedSinceStart(write)
		}
	case m.meter.hasWaiters() || !m.mu.TryLock():
		m.meter.contend(write, &m.writes, &m.mu)
	case !m.writes.skips(tick):
		m.meter.count(write, &m.writes, tick)
	}
}

// TryLock is [sync.RWMutex.TryLock]. A failure is not a wait, and is not recorded.
func (m *RWMutex) TryLock() bool {
	return m.mu.TryLock() && m.meter.tried(write, &m.writes)
}

// Unlock is [sync.RWMutex.Unlock].
func (m *RWMutex) Unlock() {
	if m.meter.isWatched() || m.writes.heldLong() {
		m.meter.release(write, &m.writes)
	}
	m.mu.Unlock()
}

// RLock is [sync.RWMutex.RLock].
func (m *RWMutex) RLock() {
	tick := loadTick()
	switch {
	case tick == notProfiling:
		m.mu.RLock()
		if loadTick() != notProfiling {
			m.meter.waitedSinceStart(read)
		}
	case m.meter.hasWaiters() || !m.mu.TryRLock():
		m.meter.contend(read, &m.reads, (*readSide)(&m.mu))
	case !m.reads.skips(tick):
		m.meter.count(read, &m.reads, tick)
	}
}

// TryRLock is [sync.RWMutex.TryRLock]. A failure is not a wait, and is not recorded.
func (m *RWMutex) TryRLock() bool {
	return m.mu.TryRLock() && m.meter.tried(read, &m.reads)
}

// RUnlock is [sync.RWMutex.RUnlock].
func (m *RWMutex) RUnlock() {
	if m.meter.isWatched() || m.reads.heldLong() {
		m.meter.release(read, &m.reads)
	}
	m.mu.RUnlock()
}

// RLocker is [sync.RWMutex.RLocker].
func (m *RWMutex) RLocker() sync.Locker { return (*rlocker)(m) }

type rlocker RWMutex

func (r *rlocker) Lock()   { (*RWMutex)(r).RLock() }
func (r *rlocker) Unlock() { (*RWMutex)(r).RUnlock() }

// bareLock is one mode of a lock of package sync.
type bareLock interface {
	Lock()
	TryLock() bool
}

type readSide sync.RWMutex

func (r *readSide) Lock()         { (*sync.RWMutex)(r).RLock() }
func (r *readSide) TryLock() bool { return (*sync.RWMutex)(r).TryRLock() }
