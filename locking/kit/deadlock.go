package kit

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/rmbench/rmbench/locking"
)

// shownState is what the watchdog may read of another goroutine's actor. Keeping it current would slow
// every lock, so an actor writes it only while it waits or, under the checker, at every change.
type shownState struct {
	mu      sync.Mutex // guards the rest
	op      locking.Op
	held    []holding
	awaited *Lock // or nil
}

func (a *Actor) show(held []holding, awaited *Lock) {
	s := &a.shown
	s.mu.Lock()
	defer s.mu.Unlock()
	s.op = a.op
	s.held = append(s.held[:0], held...)
	s.awaited = awaited
}

// Holders says who holds and who waits for what, a line for each actor that does either.
// Without the checker it knows only the actors that wait.
func (k *Kit) Holders() string {
	k.mu.Lock()
	defer k.mu.Unlock()
	var lines strings.Builder
	var numbered lockNumbers
	for _, a := range k.actors {
		lines.WriteString(a.describe(&numbered))
	}
	return lines.String()
}

func (a *Actor) describe(numbered *lockNumbers) string {
	s := &a.shown
	s.mu.Lock()
	defer s.mu.Unlock()
	var facts []string
	for _, h := range s.held {
		if h.lock.locker != nil {
			facts = append(facts, fmt.Sprintf("holds the %s lock %d for %s", h.lock.class, numbered.of(h.lock), mode(h.read)))
		}
	}
	if l := s.awaited; l != nil {
		facts = append(facts, fmt.Sprintf("waits for the %s lock %d", l.class, numbered.of(l)))
	}
	op := s.op
	if o := a.delegated.Load(); o != nil {
		op = o.op
		facts = append(facts, o.describe())
	}
	if len(facts) == 0 {
		return ""
	}
	return fmt.Sprintf("  %s, in %s: %s\n", a.role, op, strings.Join(facts, ", "))
}

// lockNumbers names locks in order of mention. Addresses would differ between two replays of one failure.
type lockNumbers []*waitList

func (n *lockNumbers) of(l *Lock) int {
	if !slices.Contains(*n, l.waitList) {
		*n = append(*n, l.waitList)
	}
	return 1 + slices.Index(*n, l.waitList)
}

func mode(read bool) string {
	if read {
		return "reading"
	}
	return "writing"
}
