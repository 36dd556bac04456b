package metered

import (
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"
)

// calls is a request for a lock as it is captured: the mode, and the innermost return addresses.
type calls struct {
	stack [wholeStack]uintptr // ends at the first zero
	mode  mode
}

// Walking the stack is most of the meter's cost, so a walk that only has to name a function is short.
const (
	wholeStack = 32
	shortStack = 5
)

func callers(mode mode, depth int) (c calls) {
	const ownFrames = 4 // at least: runtime.Callers, this, a method of meter and one of the lock
	runtime.Callers(ownFrames, c.stack[:depth])
	c.mode = mode
	return c
}

// site is a call stack that takes or releases locks in one mode. The ledger's mutex guards what changes.
type site struct {
	mode     mode
	frames   []runtime.Frame // innermost first, without wrappers; never empty
	function *function

	tally
}

// tally is what one profile has seen of a site.
type tally struct {
	acquisitions int64
	hold         time.Duration

	requests int64 // uncontended, for the sampler
	timed    int64 // the holds that were timed and were not outliers, and their sum
	timedSum time.Duration
}

func (s *site) meanHold() time.Duration { return s.timedSum / time.Duration(max(s.timed, 1)) }

// addHold counts a hold that stands for weight of them. One that was interrupted is not multiplied in full.
func (s *site) addHold(held time.Duration, weight int64) {
	const outlier = 100
	typical := held
	if s.timed > 0 {
		typical = min(held, outlier*max(s.meanHold(), 10))
	}
	s.hold += held + time.Duration(weight-1)*typical
	s.timed++
	s.timedSum += typical
}

// function is what is known of how a function uses locks.
type function struct {
	takenAt          [2]*site // by mode, its latest traced request
	releasesOwnReads bool
}

// Unknown is the holder of a lock that was taken without being traced, and has not been released.
const Unknown = "unknown"

// Recursion can make any number of stacks. Past this many, new ones are treated as short.
var maxSites = 20_000

// site looks up a stack. A short one is taken to go on as the latest whole one that began in the same way.
func (l *ledger) site(c *calls) *site {
	short := *c
	clear(short.stack[shortStack:])
	s := l.sites[*c]
	if *c == short || s == nil && len(l.sites) >= maxSites {
		c, s = &short, l.latest[short]
	}
	if s == nil {
		s = l.newSite(c)
		l.sites[*c] = s
	}
	l.latest[short] = s
	return s
}

func (l *ledger) newSite(c *calls) *site {
	frames := c.frames()
	caller := slices.IndexFunc(frames, func(f runtime.Frame) bool { return !IsWrapper(f.Function) })
	if caller < 0 { // go m.Unlock()
		frames, caller = []runtime.Frame{{Function: Unknown}}, 0
	}
	name := frames[caller].Function
	if l.functions[name] == nil {
		l.functions[name] = &function{}
	}
	return &site{mode: c.mode, frames: frames[caller:], function: l.functions[name]}
}

// moveToRequest makes the site of a release look like that of its request, as far as that is known.
func (l *ledger) moveToRequest(s *site) {
	if s.function.takenAt[s.mode] == nil {
		// A deferred closure releases for the function around it.
		outer := 1 + slices.IndexFunc(s.frames[1:], func(f runtime.Frame) bool { return !isStandard(f.Function) })
		name := s.frames[outer].Function
		around := l.functions[name]
		if around == nil || around.takenAt[s.mode] == nil || !strings.HasPrefix(s.frames[0].Function, name+".") {
			return
		}
		s.frames, s.function = s.frames[outer:], around
	}
	s.frames[0] = s.function.takenAt[s.mode].frames[0]
}

// unknown is the site of an empty stack.
func (l *ledger) unknown() *site { return l.site(&calls{}) }

func (c *calls) frames() (frames []runtime.Frame) {
	stack := slices.DeleteFunc(slices.Clone(c.stack[:]), func(pc uintptr) bool { return pc == 0 })
	iterator := runtime.CallersFrames(stack)
	for more := len(stack) > 0; more; {
		var frame runtime.Frame
		frame, more = iterator.Next()
		frames = append(frames, frame)
	}
	return frames
}

var lockMethod = regexp.MustCompile(`(?i)\.(try)?r?(un)?lock(-fm)?$`)

const ownPackage = "github.com/rmbench/rmbench/locking/metered."

// IsWrapper reports whether a function only passes on its caller's request for a lock: one of this package,
// sync or the runtime, or one with the name of a lock's method in either case, such as Lock or rlock.
// A profile's call sites are the innermost functions that are not wrappers.
func IsWrapper(function string) bool {
	return isStandard(function) || strings.HasPrefix(function, ownPackage) || lockMethod.MatchString(function)
}

func isStandard(function string) bool {
	pkg, _, _ := strings.Cut(function, ".")
	return pkg == "runtime" || pkg == "sync" || pkg == "internal/sync"
}
