package kit

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/rmbench/rmbench/locking"
)

// blame is how long an actor waited for each holder.
type blame map[Holder]time.Duration

var (
	scanner = Holder{locking.OpScan, RoleMonitor}
	joiner  = Holder{locking.OpJoin, RoleScheduler}
	reader  = Holder{locking.OpQueueReport, RoleReader}
	killer  = Holder{locking.OpKill, RoleDispatcher}
	nobody  = Holder{locking.OpCount, roleCount}
)

func (c *contest) watcher(t *testing.T, as Holder) (*Actor, blame) {
	a, blamed := begin(c.kit, as.Role, as.Op), blame{}
	a.OnWait = func(class locking.Class, from time.Duration, stretches []Stretch) {
		assert.Equal(t, locking.Scheduler, class)
		for _, s := range stretches {
			if !s.Known {
				s.Holder = nobody
			}
			if s.Until != from {
				blamed[s.Holder] += s.Until - from
			}
			from = s.Until
		}
	}
	return a, blamed
}

func TestWriterBehindALongReaderIsBlamedOnTheReader(t *testing.T) {
	c := newContest()
	long := c.take(c.lock.Read, scanner.Role, scanner.Op)
	c.advance(time.Second)
	writer, writerBlames := c.watcher(t, joiner)
	admitWriter := c.queue(c.lock.Write, writer)
	c.advance(2 * time.Second)
	late, lateBlames := c.watcher(t, reader)
	admitLate := c.queue(c.lock.Read, late)
	c.advance(10 * time.Second)
	c.lock.Unlock(long)
	c.advance(time.Millisecond) // the hand-over
	admitWriter()
	c.advance(3 * time.Second)
	c.lock.Unlock(writer)
	admitLate()
	c.lock.Unlock(late)

	assert.Equal(t, blame{scanner: 12*time.Second + time.Millisecond}, writerBlames)
	assert.Equal(t, blame{scanner: 10*time.Second + time.Millisecond, joiner: 3 * time.Second}, lateBlames)
}

func TestReadersAreBlamedInTheOrderThatTheyLeave(t *testing.T) {
	c := newContest()
	long, short := c.take(c.lock.Read, scanner.Role, scanner.Op), c.take(c.lock.Read, reader.Role, reader.Op)
	writer, blamed := c.watcher(t, joiner)
	admit := c.queue(c.lock.Write, writer)
	c.advance(time.Second)
	c.lock.Unlock(short)
	c.advance(9 * time.Second)
	c.lock.Unlock(long)
	admit()
	assert.Equal(t, blame{reader: time.Second, scanner: 9 * time.Second}, blamed)
}

func TestWhoeverJumpsTheQueueIsBlamed(t *testing.T) {
	c := newContest()
	first := c.take(c.lock.Write, scanner.Role, scanner.Op)
	waiter, blamed := c.watcher(t, killer)
	admit := c.queue(c.lock.Write, waiter)
	c.advance(time.Second)
	c.lock.Unlock(first)
	jumper := c.take(c.lock.Write, joiner.Role, joiner.Op)
	c.advance(4 * time.Second)
	c.lock.Unlock(jumper)
	admit()
	assert.Equal(t, blame{scanner: time.Second, joiner: 4 * time.Second}, blamed)
}

func TestAnEarlierHolderIsNotBlamedForALaterWait(t *testing.T) {
	c := newContest()
	holder := c.take(c.lock.Write, scanner.Role, scanner.Op)
	waiter, blamed := c.watcher(t, killer)
	admit := c.queue(c.lock.Write, waiter)
	c.advance(time.Second)
	c.lock.Unlock(holder)
	admit()
	c.lock.Unlock(waiter)

	admit = c.queue(c.lock.Write, waiter) // behind a holder that left before it could be seen
	c.advance(2 * time.Second)
	admit()
	assert.Equal(t, blame{scanner: time.Second, nobody: 2 * time.Second}, blamed)
}

func TestHoldersSaysWhoHoldsAndWhoWaits(t *testing.T) {
	c := newContestWith(Instruments{Check: true})
	c.kit.NewActor(RoleFollower) // idle, and so not listed
	holder := c.take(c.lock.Read, scanner.Role, scanner.Op)
	waiter := begin(c.kit, killer.Role, killer.Op)
	admit := c.queue(c.lock.Write, waiter)
	assert.Regexp(t, `^  monitor, in scan: holds the scheduler lock 1 for reading\n`+
		`  dispatcher, in kill: waits for the scheduler lock 1\n$`, c.kit.Holders())
	c.lock.Unlock(holder)
	admit()
	c.lock.Unlock(waiter)
	assert.Empty(t, c.kit.Holders())
}
