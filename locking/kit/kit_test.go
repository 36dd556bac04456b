package kit

import (
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rmbench/rmbench/locking"
)

func TestEachRunGetsAMakerOfItsOwnThatIsToldTheObject(t *testing.T) {
	var made [][]locking.Object
	s := locking.Strategy{NewLocks: func() func(locking.Object) locking.Locker {
		run := len(made)
		made = append(made, nil)
		return func(object locking.Object) locking.Locker { made[run] = append(made[run], object); return nil }
	}}
	first, second := New(s, Instruments{}), New(s, Instruments{})
	first.Init(new(Lock), locking.Object{Class: locking.Node, ID: 7})
	second.lockOf(locking.Queue, 2)
	assert.Equal(t, [][]locking.Object{{{Class: locking.Node, ID: 7}}, {{Class: locking.Queue, Depth: 2}}}, made)
}

func TestAKitForgetsLocksButNotThoseThatAreStillHandedOut(t *testing.T) {
	var shared sync.Mutex
	k := New(locking.Strategy{NewLock: func(class locking.Class) locking.Locker {
		if class == locking.Node {
			return &shared
		}
		return new(sync.Mutex)
	}}, Instruments{Check: true})
	first := k.lockOf(locking.Node, 0)
	for range 5 {
		for range generation - 1 {
			k.lockOf(locking.Application, 0)
		}
		assert.Same(t, first.waitList, k.lockOf(locking.Node, 0).waitList)
	}
	assert.LessOrEqual(t, len(k.recent.young)+len(k.recent.old), 2*generation)
}
