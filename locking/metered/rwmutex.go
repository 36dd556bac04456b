package metered

import (
	"reflect"
	"sync"
	"time"
	"unsafe"
)

// RWMutex is a [sync.RWMutex] that appears in lock profiles. The zero value is unlocked.
// It must not be copied after first use.
type RWMutex struct {
	mu        sync.RWMutex
	readSince word // the coarse time at which it last had no readers
	meter     meter
}

// Lock is [sync.RWMutex.Lock]. It repeats [Mutex.Lock], because a shared one would call sync through an interface.
func (m *RWMutex) Lock() {
	if !isProfiling() {
		m.mu.Lock()
		if isProfiling() {
			m.meter.waitedSinceStart(excluding{&m.mu})
		}
		return
	}
	var onStack byte
	at, dice := coarseTime(), roll(&onStack)
	if m.meter.skips(writes, at, dice) && m.mu.TryLock() {
		m.meter.writer.store(int64(newTicket(untimed, odds{}, at)))
		return
	}
	m.meter.acquire(excluding{&m.mu}, writes, dice)
}

// TryLock is [sync.RWMutex.TryLock].
func (m *RWMutex) TryLock() bool {
	if !isProfiling() {
		return m.mu.TryLock()
	}
	return m.meter.try(excluding{&m.mu}, writes) != 0
}

// Unlock is [sync.RWMutex.Unlock].
func (m *RWMutex) Unlock() {
	if t := ticket(m.meter.writer.load()); t != 0 || isProfiling() {
		m.meter.writer.store(0)
		if !t.isRoutine() || m.meter.tracedReads.load() != 0 {
			m.meter.releaseWrite(t)
		}
		m.readSince.store(int64(coarseTime()))
	}
	m.mu.Unlock()
}

// RLock is [sync.RWMutex.RLock].
func (m *RWMutex) RLock() {
	if !isProfiling() {
		m.mu.RLock()
		if isProfiling() {
			m.meter.waitedSinceStart(reading{m})
		}
		return
	}
	var onStack byte
	at, dice := coarseTime(), roll(&onStack)
	seat := seatAt(m, &onStack)
	m.noteFirstReader(at)
	if seat.get() == vacated && m.meter.skips(quickReads, at, dice) && m.mu.TryRLock() {
		seat.put(newTicket(untimed, odds{}, at))
		return
	}
	m.acquireRead(&onStack, dice)
}

// acquireRead is apart from RLock so that the common case need not keep what this one uses.
//
//go:noinline
func (m *RWMutex) acquireRead(onStack *byte, dice uint32) {
	t := m.meter.acquire(reading{m}, seatAt(m, onStack).use(), dice)
	seatAt(m, onStack).leave(t) // a trace may have moved the stack
}

// TryRLock is [sync.RWMutex.TryRLock].
func (m *RWMutex) TryRLock() bool {
	if !isProfiling() {
		return m.mu.TryRLock()
	}
	m.noteFirstReader(coarseTime())
	var onStack byte
	t := m.meter.try(reading{m}, seatAt(m, &onStack).use())
	if t != 0 {
		seatAt(m, &onStack).leave(t)
	}
	return t != 0
}

// RUnlock is [sync.RWMutex.RUnlock].
func (m *RWMutex) RUnlock() {
	if tracedReads := m.meter.tracedReads.load(); coarse.profile.load()|tracedReads != 0 {
		var onStack byte
		if tracedReads != 0 || !seatAt(m, &onStack).takeRoutine() {
			m.releaseRead(&onStack)
		}
	}
	m.mu.RUnlock()
}

// RLocker is [sync.RWMutex.RLocker].
func (m *RWMutex) RLocker() sync.Locker { return (*rlocker)(m) }

type rlocker RWMutex

func (r *rlocker) Lock()   { (*RWMutex)(r).RLock() }
func (r *rlocker) Unlock() { (*RWMutex)(r).RUnlock() }

type excluding struct{ mu *sync.RWMutex }

func (e excluding) lock()            { e.mu.Lock() }
func (e excluding) tryLock() bool    { return e.mu.TryLock() }
func (excluding) readLock() *RWMutex { return nil }

type reading struct{ m *RWMutex }

func (r reading) lock()              { r.m.mu.RLock() }
func (r reading) tryLock() bool      { return r.m.mu.TryRLock() }
func (r reading) readLock() *RWMutex { return r.m }

// The meter reads sync's own counts of readers. One of its own would cost two more atomic writes, and miss those
// who came before the profile. No profile starts with a version of Go that lacks them.
var (
	readerCountAt, hasReaderCount = offsetOf("readerCount")
	readerWaitAt, hasReaderWait   = offsetOf("readerWait")
)

func offsetOf(name string) (offset uintptr, found bool) {
	field, found := reflect.TypeFor[sync.RWMutex]().FieldByName(name)
	return field.Offset, found && field.Type.Size() == 4
}

//go:norace
func (m *RWMutex) counter(offset uintptr) int64 {
	return int64(*(*int32)(unsafe.Add(unsafe.Pointer(&m.mu), offset)))
}

// readers is how many hold the lock, for one of them to ask. It is 0 while a writer that has just come is counting them.
func (m *RWMutex) readers() int64 {
	if count := m.counter(readerCountAt); count >= 0 {
		return count
	}
	return max(m.counter(readerWaitAt), 0)
}

func (m *RWMutex) noteFirstReader(at time.Duration) {
	if m.readSince.load() != int64(at) && m.counter(readerCountAt) == 0 {
		m.readSince.store(int64(at))
	}
}
