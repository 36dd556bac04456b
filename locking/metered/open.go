package metered

import (
	"runtime"
	"slices"
	"strings"
	"time"
)

// countOpenHolds counts the holds that a profile ends in.
func (l *ledger) countOpenHolds(a *account, end time.Duration) {
	lastSeen := l.start
	if len(a.history) > 0 {
		lastSeen = a.history[len(a.history)-1].until
	}
	for _, h := range a.holds {
		if h.doubtful {
			h.site = l.unknownSite(h.site.mode)
		}
		l.count(a, h.site, h.since, end, a.share(end)-h.shared, 1)
	}
	if len(a.holds) > 0 {
		return
	}
	// A holder that was not traced is named only by its release, and there has been none.
	if t := ticket(a.meter.writer.load()); t != 0 && t.age(end) >= long {
		l.count(a, l.unknownSite(write), end-t.age(end), end, t.age(end), 1)
	} else if a.hasWaiters() && end-lastSeen >= stuckAfter {
		a.remember(span{since: max(lastSeen, end-a.longestWait(end)), until: end, who: whoUnknown})
	}
}

// stuckAfter is longer than a lock takes to change hands, even when every core is busy.
const stuckAfter = 100 * time.Millisecond

func (a *account) longestWait(at time.Duration) (longest time.Duration) {
	if q := queue(a.meter.unnamed.load()); q.length() > 0 {
		longest = q.meanWait(at)
	}
	for w := range a.waiters {
		longest = max(longest, at-w.since)
	}
	return longest
}

// blocked is the goroutines that are parked in a request of which the ledger has no stack.
type blocked struct {
	calls
	count int64
	early bool // they asked before the profile began
}

// countOpenWaits counts the waits that a profile ends in.
func (l *ledger) countOpenWaits(accounts []*account, requests []blocked, end time.Duration) {
	unnamed := map[*account]int64{}
	for _, a := range accounts {
		for w := range a.waiters {
			l.countOpenWait(a, *w, end, 1)
		}
		if length := queue(a.meter.unnamed.load()).length(); length > 0 {
			unnamed[a] = length
		}
	}
	for _, b := range requests {
		s := l.site(&b.calls)
		if b.early {
			l.countOpenWait(l.unknownLock(s, end), waiter{s, l.start}, end, b.count)
			continue
		}
		// A goroutine's stack does not say which lock it waits for. First come those that its function is known to take.
		for _, mustBeKnown := range []bool{true, false} {
			for a, length := range unnamed {
				count, q := min(length, b.count), queue(a.meter.unnamed.load())
				if count == 0 || q.length() == 0 || mustBeKnown && !a.class.isTakenBy(s.function()) {
					continue
				}
				w := waiter{s, end - q.meanWait(end)}
				unnamed[a] -= count
				b.count -= count
				if !mustBeKnown && len(unnamed) > 1 {
					a = l.unknownLock(s, end)
				}
				l.countOpenWait(a, w, end, count)
			}
		}
	}
}

// unknownLock stands for a lock that is known only by someone who waits for it.
func (l *ledger) unknownLock(s *site, end time.Duration) *account {
	return &account{class: l.class(s), history: []span{{since: l.start, until: end, who: whoUnknown}}}
}

func (l *ledger) countOpenWait(a *account, w waiter, end time.Duration, count int64) {
	worst := l.endWait(a, w, end, float64(count))
	if waited := end - max(w.since, l.start); waited >= stuckAfter && waited >= min(time.Second, (end-l.start)/2) {
		worst.Stuck += float64(count)
	}
}

func (c *class) isTakenBy(function string) bool {
	for pair := range c.tallies {
		if pair.site.function() == function {
			return true
		}
	}
	return false
}

// blockedRequests finds in the goroutines' stacks the waits that were not traced from their start.
func blockedRequests() (requests []blocked) {
	var goroutines []runtime.StackRecord
	n, complete := runtime.NumGoroutine(), false
	for !complete {
		goroutines = make([]runtime.StackRecord, n+n/4+16)
		n, complete = runtime.GoroutineProfile(goroutines)
	}
	stacks := map[[32]uintptr]int64{}
	for _, g := range goroutines[:n] {
		stacks[g.Stack0]++
	}
	for stack, count := range stacks {
		functions := functionsOf((&runtime.StackRecord{Stack0: stack}).Stack())
		own := slices.IndexFunc(functions, func(f string) bool { return !isStandard(f) })
		if own < 1 || own+1 == len(functions) || functions[0] != "runtime.gopark" || !strings.HasPrefix(functions[own-1], "sync.") {
			continue
		}
		b := blocked{count: count}
		switch method := strings.TrimPrefix(functions[own], ownPackage); {
		case method == "(*Mutex).Lock", method == "(*RWMutex).Lock", method == "(*RWMutex).RLock":
			b.early = true // only with no profile does a lock's method block in package sync directly
		case functions[own+1] != ownPackage+"(*meter).wait" || !strings.HasSuffix(method, ".lock"):
			continue
		}
		if strings.HasSuffix(functions[own-1], ".RLock") {
			b.mode = read
		}
		b.setStack(stack[:])
		requests = append(requests, b)
	}
	return requests
}

// setStack drops the calls of the runtime, sync and the meter, which would crowd the program's out of a short stack.
func (c *calls) setStack(stack []uintptr) {
	for len(stack) > 0 && stack[0] != 0 && isInternal(functionsOf(stack[:1])[0]) {
		stack = stack[1:]
	}
	copy(c.stack[:], stack)
}

func functionsOf(stack []uintptr) (functions []string) {
	frames := runtime.CallersFrames(stack)
	for more := len(stack) > 0; more; {
		var f runtime.Frame
		f, more = frames.Next()
		functions = append(functions, f.Function)
	}
	return functions
}
