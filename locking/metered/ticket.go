package metered

import (
	"time"
	"unsafe"
)

// ticket is what an acquisition leaves for its release, or 0 if it left nothing.
// From the top, it has the low 45 bits of the time, 8 for a reader's tag, 1 for a likely getter, 8 for the odds and 2 for the kind.
type ticket int64

type kind int64

const (
	untimed kind = iota + 1 // its time is the coarse clock's
	timed
	traced // the ledger has the hold
)

const (
	timeShift = 19
	tagMask   = 0xff << 11
	quickBit  = 1 << 10
)

func newTicket(k kind, o odds, at time.Duration) ticket {
	return ticket(at)<<timeShift | ticket(o.timed)<<7 | ticket(o.traced)<<2 | ticket(k)
}

func tracedTicket(serial uint8) ticket { return ticket(serial)<<2 | ticket(traced) }

func (t ticket) kind() kind { return kind(t & 3) }
func (t ticket) odds() odds { return odds{timed: uint8(t>>7) & 7, traced: uint8(t>>2) & 31} }

// serial tells apart the traced holds of a lock. It is where other tickets have their odds.
func (t ticket) serial() uint8 { return uint8(t >> 2) }

// ends reports whether this is the ticket of a traced hold.
func (t ticket) ends(h hold) bool { return t.kind() == traced && t.serial() == h.serial }

func (t ticket) age(at time.Duration) time.Duration {
	return (at - time.Duration(t>>timeShift)) << timeShift >> timeShift
}

// isRoutine reports whether the release has nothing to record.
func (t ticket) isRoutine() bool { return t.kind() == untimed && t.age(coarseTime()) < suspect }

// A writer's ticket is in its lock. Readers leave theirs in these slots, at a place that follows from the lock's
// address and that of the reader's stack, because RUnlock does not say who is leaving and goroutines have no names.
// A ticket is not found again if the read is handed on or the stack moves, and [account.match] then decides.
var slots [slotCount + 2]word

const slotCount = 1 << 15

// seat is a place in slots, and a tag that tells apart most of those who share it.
type seat struct {
	index uintptr // never that of the first or the last slot
	tag   ticket
}

// seatAt takes a variable on the reader's stack.
func seatAt(m *RWMutex, onStack *byte) seat {
	stack := uintptr(unsafe.Pointer(onStack))
	hash := uintptr(uint32(uintptr(unsafe.Pointer(m))) * 0x61c88647)
	return seat{index: 1 + (stack>>8+hash>>23)%slotCount, tag: ticket(hash>>3^stack>>12) & tagMask}
}

// vacated is in a slot whose reads are quick.
const vacated ticket = 1 << 2

func (s seat) get() ticket  { return ticket(slots[s.index].load()) }
func (s seat) put(t ticket) { slots[s.index].store(int64(t | s.tag)) }

func (s seat) use() use {
	if s.get() == vacated {
		return quickReads
	}
	return otherReads
}

// leave does not push out another's ticket, which is most likely that of an outer and longer read, unless it looks forgotten.
func (s seat) leave(t ticket) {
	const forgotten = 10 * time.Second
	if old := s.get(); old.kind() == 0 || old&tagMask == s.tag || old.age(coarseTime()).Abs() > forgotten {
		s.put(t)
	}
}

// find returns the newest ticket in or beside the seat, since a release may be a call or two deeper than its request.
func (s seat) find() (newest ticket, at seat) {
	for index := s.index - 1; index <= s.index+1; index++ {
		t := ticket(slots[index].load())
		if t.kind() != 0 && t&tagMask == s.tag && (newest == 0 || t-newest > 0) {
			newest, at = t, seat{index, s.tag}
		}
	}
	return newest, at
}

// free takes a ticket out.
func (s seat) free(length time.Duration) {
	var next ticket
	if t := s.get(); length < notable && (t&quickBit != 0 || t.kind() == untimed) {
		next = vacated
	}
	slots[s.index].store(int64(next))
}

// takeRoutine is the common case of a release: the coarse clock has not moved. If it returns false it has done nothing.
func (s seat) takeRoutine() bool {
	slot := &slots[s.index]
	if slot.load() != coarse.time.load()<<timeShift|int64(s.tag)|int64(untimed) {
		return false
	}
	slot.store(int64(vacated))
	return true
}
