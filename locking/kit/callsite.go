package kit

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
)

// By the time a lock is repeated, the call that first took it has returned. Walking
// the stack at every request makes a run 8 times slower, so an actor traces the
// first requests of each kind, where nearly all faults show, and a sample of the rest.
const (
	alwaysTraced = 256
	tracedEvery  = 61
)

// callSite is the innermost calls that led to a request. Unused entries are zero.
type callSite [4]uintptr

// callSites is the places from which one operation has been seen to request one class of lock.
type callSites struct {
	requests int64
	sites    []callSite
}

// heldAt is where a held lock was requested: at one of the known sites, or at any if it was not traced.
type heldAt struct {
	callSites *callSites
	index     int
}

const untraced = -1

// trace counts a request by its caller, whose innermost skip frames are of no interest.
func (s *callSites) trace(skip int) heldAt {
	s.requests++
	if s.requests > alwaysTraced && s.requests%tracedEvery != 0 {
		return heldAt{s, untraced}
	}
	var here callSite
	runtime.Callers(2+skip, here[:])
	index := slices.Index(s.sites, here)
	if index < 0 {
		index = len(s.sites)
		s.sites = append(s.sites, here)
	}
	return heldAt{s, index}
}

func (o heldAt) String() string {
	if o.index != untraced {
		return describeCalls(o.callSites.sites[o.index][:])
	}
	paths := make([]string, len(o.callSites.sites))
	for i, known := range o.callSites.sites {
		paths[i] = describeCalls(known[:])
	}
	return "  a call that was not traced; this operation's traced ones were in\n" + strings.Join(paths, "  and in\n")
}

// callPath describes its caller's stack, without the innermost skip frames.
func callPath(skip int) string {
	var calls [16]uintptr
	runtime.Callers(2+skip, calls[:])
	return describeCalls(calls[:])
}

func describeCalls(calls []uintptr) string {
	if end := slices.Index(calls, 0); end >= 0 {
		calls = calls[:end]
	}
	frames := runtime.CallersFrames(slices.Clone(calls)) // a copy, so that the callers' arrays stay on their stacks
	var path strings.Builder
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		fmt.Fprintf(&path, "    %s\n        %s:%d\n", frame.Function, frame.File, frame.Line)
	}
	return path.String()
}
