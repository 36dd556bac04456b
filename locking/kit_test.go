package locking

import (
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEachRunGetsAMakerOfItsOwnThatIsToldTheObject(t *testing.T) {
	var made [][]Object
	s := Strategy{NewLocks: func() func(Object) Locker {
		run := len(made)
		made = append(made, nil)
		return func(object Object) Locker { made[run] = append(made[run], object); return nil }
	}}
	first, second := NewKit(s, Instruments{}), NewKit(s, Instruments{})
	first.LockFor(Object{Class: Node, ID: 7})
	second.lockOf(Queue, 2)
	assert.Equal(t, [][]Object{{{Class: Node, ID: 7}}, {{Class: Queue, Depth: 2}}}, made)
}

func TestAKitForgetsLocksButNotThoseThatAreStillHandedOut(t *testing.T) {
	var shared sync.Mutex
	k := NewKit(Strategy{NewLock: func(class Class) Locker {
		if class == Node {
			return &shared
		}
		return new(sync.Mutex)
	}}, Instruments{Check: true})
	first := k.lockOf(Node, 0)
	for range 5 {
		for range generation - 1 {
			k.lockOf(Application, 0)
		}
		assert.Same(t, first.real.waitList, k.lockOf(Node, 0).real.waitList)
	}
	assert.LessOrEqual(t, len(k.recent.young)+len(k.recent.old), 2*generation)
}
