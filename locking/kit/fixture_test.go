package kit

import (
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/rmbench/rmbench/locking"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var (
	mutexes   = locking.Strategy{NewLock: func(locking.Class) locking.Locker { return new(sync.Mutex) }}
	rwMutexes = locking.Strategy{NewLock: func(locking.Class) locking.Locker { return new(sync.RWMutex) }}
	noLocks   = locking.Strategy{NewLock: func(locking.Class) locking.Locker { return nil }}
)

type clock struct{ now, reads atomic.Int64 }

func (c *clock) Now() time.Duration {
	c.reads.Add(1)
	return time.Duration(c.now.Load())
}

func (c *clock) advance(by time.Duration) { c.now.Add(int64(by)) }

func begin(k *Kit, role Role, op locking.Op) *Actor {
	a := k.NewActor(role)
	a.Begin(op)
	return a
}

// faultOf returns the text of the fault that misuse must raise.
func faultOf(t *testing.T, misuse func()) string {
	t.Helper()
	var raised *Fault
	func() {
		defer func() { raised, _ = recover().(*Fault) }()
		misuse()
	}()
	require.NotNil(t, raised, "the checker raised no fault")
	return raised.Error()
}

// gatedLock is a lock whose waiters go on only when the test says so, which fixes the order of a race.
type gatedLock struct {
	free    atomic.Bool
	waiting chan chan struct{}
}

func (s *gatedLock) TryLock() bool  { return s.free.Load() }
func (s *gatedLock) TryRLock() bool { return s.free.Load() }
func (s *gatedLock) RLock()         { s.Lock() }
func (s *gatedLock) Unlock()        {}
func (s *gatedLock) RUnlock()       {}

func (s *gatedLock) Lock() {
	admitted := make(chan struct{})
	s.waiting <- admitted
	<-admitted
}

// contest is one metered scheduler lock behind a gatedLock.
type contest struct {
	clock
	gatedLock
	kit  *Kit
	lock *Lock
}

func newContest() *contest { return newContestWith(Instruments{}) }

func newContestWith(with Instruments) *contest {
	c := &contest{gatedLock: gatedLock{waiting: make(chan chan struct{})}}
	with.Now = c.Now
	c.kit = New(locking.Strategy{NewLock: func(locking.Class) locking.Locker { return &c.gatedLock }}, with)
	c.lock = c.kit.lockOf(locking.Scheduler, 0)
	return c
}

// take gets the lock without a wait.
func (c *contest) take(request func(*Actor), role Role, op locking.Op) *Actor {
	a := begin(c.kit, role, op)
	c.free.Store(true)
	request(a)
	c.free.Store(false)
	return a
}

// queue returns when a is waiting for the lock, and admit returns when a has it.
func (c *contest) queue(request func(*Actor), a *Actor) (admit func()) {
	var running sync.WaitGroup
	running.Go(func() { request(a) })
	admitted := <-c.waiting
	return func() {
		close(admitted)
		running.Wait()
	}
}

func (k *Kit) lockOf(class locking.Class, depth int) *Lock {
	l := new(Lock)
	k.Init(l, locking.Object{Class: class, Depth: depth})
	return l
}
