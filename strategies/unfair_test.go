package strategies

import (
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rmbench/rmbench/locking"
)

// heldParker tells the test of each Park, and lets it say when the goroutine wakes.
type heldParker struct{ parked, woken, goOn chan struct{} }

func (p heldParker) Unpark() { p.woken <- struct{}{} }

func (p heldParker) Park() {
	p.parked <- struct{}{}
	<-p.goOn
}

func TestAnUnfairLockIsTakenAheadOfAWaiterThatHasYetToWake(t *testing.T) {
	parker := heldParker{make(chan struct{}), make(chan struct{}, 1), make(chan struct{})}
	l := newUnfairLock()
	l.ParkWith(func() locking.Parker { return parker })
	l.RLock()
	var writer sync.WaitGroup
	writer.Go(l.Lock)
	<-parker.parked
	assert.False(t, l.TryRLock(), "a reader gives way to a writer that is first in line")

	l.RUnlock()
	<-parker.woken
	assert.True(t, l.TryLock(), "a writer gives way to nobody")
	parker.goOn <- struct{}{}
	<-parker.parked

	l.Unlock()
	<-parker.woken
	parker.goOn <- struct{}{}
	writer.Wait()
	assert.False(t, l.TryLock())
}

func TestAnUnfairLockKeepsWritersApartAndLosesNoWaiter(t *testing.T) {
	const goroutines, turns = 8, 2000
	l := newUnfairLock()
	var all sync.WaitGroup
	var one, other int
	for range goroutines {
		all.Go(func() {
			for range turns {
				l.Lock()
				one++
				other++
				l.Unlock()
				l.RLock()
				assert.Equal(t, one, other)
				l.RUnlock()
			}
		})
	}
	all.Wait()
	assert.Equal(t, goroutines*turns, one)
}
