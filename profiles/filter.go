package profiles

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/google/pprof/profile"
)

const module = "github.com/rmbench/rmbench/"

// tidyCPU drops what is not the scheduler's work, and names the declared costs.
func tidyCPU(p *profile.Profile) {
	p.Sample = slices.DeleteFunc(p.Sample, func(s *profile.Sample) bool { return s.HasLabel("role", "setup") }) // between bursts
	drop(p, "runtime.Gosched", func(stack []string) bool {
		return slices.ContainsFunc(stack, isYield)
	})
	// A frame such as "cost of plan-step" takes the place of the spin that pays it, which is mostly readings of the clock.
	for _, s := range p.Sample {
		if op := s.Label["op"]; len(op) > 0 {
			stripLockFrames(p, s)
			s.Location = slices.Insert(s.Location, 0, newFrame(p, nil, "cost of "+op[0]))
		}
	}
}

// tidyMutex charges each delay to the caller of Unlock.
func tidyMutex(p *profile.Profile) {
	drop(p, "the Go runtime's own locks", func(stack []string) bool {
		return len(stack) == 0 || !isLockFrame(stack[0])
	})
	for _, s := range p.Sample {
		stripLockFrames(p, s)
	}
}

// tidyBlock charges each delay to the caller of Lock. Goroutines with nothing to do would outweigh those.
func tidyBlock(p *profile.Profile) {
	drop(p, "waits that are not for a lock (channels, timers, conditions)", func(stack []string) bool {
		onMutex := len(stack) > 0 && hasPrefix(stack[0], "sync.(*Mutex).", "sync.(*RWMutex).", "internal/sync.(*Mutex).")
		return !onMutex && !slices.ContainsFunc(stack, isLockRequest)
	})
	for _, s := range p.Sample {
		stripLockFrames(p, s)
	}
}

// tidyHeap opens on what the window allocated, since a delta of what is in use can be negative.
func tidyHeap(p *profile.Profile) {
	p.DefaultSampleType = "alloc_space"
	p.Comments = append(p.Comments, "inuse_space and inuse_objects are the change over the window")
	p.Sample = slices.DeleteFunc(p.Sample, func(s *profile.Sample) bool {
		return slices.ContainsFunc(functions(s), isOutsideWindow)
	})
}

// isYield also finds the part of Gosched that runs on the system stack, where its caller is not seen.
func isYield(function string) bool {
	return function == "runtime.Gosched" || function == "runtime.gosched_m"
}

// lockHelpers are the core's functions that lock on behalf of several operations, and so name none.
var lockHelpers = regexp.MustCompile(`/core\.\(\*\w+\)\.(enter|leave|call|changeNodes|editPlan|submitBooking|lock|unlock|lockPath|unlockPath)$`)

func isLockFrame(function string) bool {
	return hasPrefix(function, "sync.", "internal/sync.", "github.com/puzpuzpuz/xsync", module+"locking/kit.") || lockHelpers.MatchString(function)
}

// isLockRequest finds the core's call of a lock. All below it is the strategy's Locker, whatever that is made of.
func isLockRequest(function string) bool { return hasPrefix(function, module+"locking/kit.(*Lock).") }

func isOutsideWindow(function string) bool {
	return hasPrefix(function, module+"profiles.", "runtime/pprof.profileWriter",
		module+"internal/runner.newHarness", module+"internal/runner.(*harness).", module+"core/dispatch.(*serialRun).")
}

func hasPrefix(function string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(function, prefix) })
}

// functions returns a sample's stack, leaf first, with inlined calls.
func functions(s *profile.Sample) []string {
	var names []string
	for _, location := range s.Location {
		for _, line := range location.Line {
			names = append(names, line.Function.Name)
		}
	}
	return names
}

// drop removes samples from a profile whose last value is a time, and says in a comment how much went.
func drop(p *profile.Profile, what string, unwanted func(stack []string) bool) {
	var dropped, total time.Duration
	p.Sample = slices.DeleteFunc(p.Sample, func(s *profile.Sample) bool {
		spent := time.Duration(s.Value[len(s.Value)-1])
		total += spent
		if !unwanted(functions(s)) {
			return false
		}
		dropped += spent
		return true
	})
	p.Comments = append(p.Comments, fmt.Sprintf("Left out %v of %v: %s",
		dropped.Round(time.Microsecond), total.Round(time.Microsecond), what))
}

// stripLockFrames makes the first caller outside the locks the leaf of a sample.
func stripLockFrames(p *profile.Profile, s *profile.Sample) {
	stack := functions(s)
	caller := slices.IndexFunc(stack, isLockRequest) + 1
	for caller < len(stack) && isLockFrame(stack[caller]) {
		caller++
	}
	for depth, location := range s.Location {
		if caller >= len(location.Line) {
			caller -= len(location.Line)
			continue
		}
		// A lock may be inlined in its caller. Other stacks share the location, so cut a copy.
		leaf := *location
		leaf.ID, leaf.Line = uint64(len(p.Location)+1), location.Line[caller:]
		p.Location = append(p.Location, &leaf)
		s.Location = append([]*profile.Location{&leaf}, s.Location[depth+1:]...)
		break
	}
}
