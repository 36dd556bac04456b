package metered

import (
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"unique"
)

// calls is a request or a release as it is captured: the mode, and the innermost return addresses.
type calls struct {
	stack [wholeStack]uintptr // ends at the first zero
	mode  mode
}

// Walking the stack is most of the meter's cost, so a walk that only has to name a function and its callers is short.
const (
	wholeStack = 36
	shortStack = 8
)

func callers(mode mode, depth int) (c calls) {
	const ownFrames = 5 // at least: runtime.Callers, this, two methods of meter and one of the lock
	runtime.Callers(ownFrames, c.stack[:depth])
	c.mode = mode
	return c
}

// frames leaves out those of the meter, sync and the runtime at the inner end.
func (c *calls) frames() (frames []Frame) {
	stack := slices.DeleteFunc(slices.Clone(c.stack[:]), func(pc uintptr) bool { return pc == 0 })
	iterator := runtime.CallersFrames(stack)
	for more := len(stack) > 0; more; {
		var f runtime.Frame
		f, more = iterator.Next()
		if len(frames) > 0 || !isInternal(f.Function) {
			frames = append(frames, Frame{f.Function, f.File, f.Line})
		}
	}
	return frames
}

// site is a call stack that takes or releases locks in one mode.
type site struct {
	calls
	*place
}

// place is what the inner end of a stack says.
type place struct {
	chain Chain
	who   who
	lines [2]Frame // of the first two functions of the chain
}

// who is a chain that is quick to compare. The zero value is no one.
type who = unique.Handle[Chain]

var (
	whoUnknown = unique.Make(Chain{Unknown})
	// amongSampled stands for the sampled holders of a class until the profile ends, when their shares are known.
	amongSampled = unique.Make(Chain{"a sampled holder"})
)

func (p *place) function() string { return p.chain[0] }

// Unknown is a holder that cannot be named.
const Unknown = "unknown"

// unknownSite stands for a hold that cannot be given to a function.
func (l *ledger) unknownSite(mode mode) *site { return l.site(&calls{mode: mode}) }

// Recursion can make any number of stacks. Past this many, new ones are cut short.
var maxSites = 20_000

func (l *ledger) site(c *calls) *site {
	if s := l.sites[*c]; s != nil {
		return s
	}
	short := *c
	clear(short.stack[shortStack:])
	if l.sites[short] == nil {
		l.sites[short] = &site{short, placeOf(short.frames())}
	}
	if *c == short || len(l.sites) >= maxSites {
		return l.sites[short]
	}
	s := &site{*c, l.sites[short].place}
	l.sites[*c] = s
	return s
}

func placeOf(frames []Frame) *place {
	p := &place{chain: Chain{Unknown}} // as for go m.Unlock()
	frames = slices.DeleteFunc(slices.Clone(withoutWrappers(frames)), func(f Frame) bool { return isStandard(f.Function) })
	copy(p.lines[:], frames)
	for i, f := range frames[:min(len(frames), len(p.chain))] {
		p.chain[i] = f.Function
	}
	p.who = unique.Make(p.chain)
	return p
}

func withoutWrappers(frames []Frame) []Frame {
	for len(frames) > 0 && IsWrapper(frames[0].Function) {
		frames = frames[1:]
	}
	return frames
}

var lockMethod = regexp.MustCompile(`(?i)^(try)?r?(un)?lock(-fm)?$`)

// ownPackage is not a constant, because "rmbench locks test" builds these files under another path.
var ownPackage = reflect.TypeFor[meter]().PkgPath() + "."

// IsWrapper reports whether a function only passes on its caller's request for a lock: one of this package,
// sync or the runtime, or one with the name of a lock's method in either case, such as Lock or rlock.
// A profile's call sites are the innermost functions that are not wrappers.
func IsWrapper(function string) bool {
	name := function[strings.LastIndexByte(function, '.')+1:]
	return isInternal(function) || lockMethod.MatchString(name)
}

func isInternal(function string) bool {
	return isStandard(function) || strings.HasPrefix(function, ownPackage)
}

func isStandard(function string) bool {
	pkg, _, _ := strings.Cut(function, ".")
	return pkg == "runtime" || pkg == "sync" || pkg == "internal/sync"
}
