package cli

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/terminal"
	"github.com/rmbench/rmbench/internal/study/words"
	"github.com/rmbench/rmbench/locking/metered"
	"github.com/rmbench/rmbench/profiles"
)

const (
	// littleWaiting is the share of a profile's length below which all goroutines' waits together cannot matter much.
	littleWaiting = 0.05
	// longWait is the seconds from which a wait matters to its caller, however rare it is.
	longWait = 0.01
	// fewTries is the share of a function's tries that may fail without keeping it out.
	fewTries = 0.01
	// busyRate is in acquisitions a second. At some 10 ns each they take 1% of a core, and far more if cores share the lock.
	busyRate = 1e6
)

func (r lockReport) isContended() bool {
	return len(r.Holders) > 0 && r.waited > 0 && r.waited >= littleWaiting*r.Seconds
}

func (r lockReport) printAnswer(screen *terminal.Screen) {
	trouble := words.NonEmpty(r.worstLock(), r.stuck(), r.keptOut(), r.slowestWait())
	screen.Say(terminal.Bad, trouble...)
	switch busiest := r.busiest(); {
	case len(r.Waits) == 0 && busiest == "":
		screen.Say(terminal.Good, "Contention is not the problem: no goroutine waited for a lock.")
	case len(trouble) == 0 && busiest == "":
		screen.Say(terminal.Good, "Contention is not the problem: goroutines waited "+r.waiting()+".")
	case r.waited > 0:
		screen.Say(terminal.Plain, "Goroutines waited "+r.waiting()+".")
	case len(trouble) == 0:
		screen.Say(terminal.Plain, "No goroutine waited for a lock.")
	}
	screen.Say(terminal.Plain, words.NonEmpty(r.longestHolder(), r.busiest())...)
	if r.MeterSeconds > r.Seconds/10 {
		screen.Say(terminal.Warn, fmt.Sprintf("The meter itself took about %s, so the program ran slower and waited more than it would.",
			sample.Seconds(r.MeterSeconds)))
	}
}

func (r lockReport) waiting() string {
	if r.waited <= r.Seconds || r.Seconds <= 0 {
		return fmt.Sprintf("%s in all, %s of the profile's length", sample.Seconds(r.waited), shareOf(r.waited, r.Seconds))
	}
	return fmt.Sprintf("%s in all, which is %s goroutines waiting on average", sample.Seconds(r.waited), howMany(r.waited/r.Seconds))
}

func howMany(mean float64) string {
	if mean < 10 {
		return fmt.Sprintf("%.1f", mean)
	}
	return humanize.Comma(int64(mean + 0.5))
}

// worstLock names the holder that caused the most waiting in all, and the lock at which it caused most of that.
func (r lockReport) worstLock() string {
	if !r.isContended() {
		return ""
	}
	worst := r.Holders[0]
	caused := func(lock profiles.Lock) float64 {
		if i := slices.IndexFunc(lock.Holders, func(h profiles.Holder) bool { return h.Function == worst.Function }); i >= 0 {
			return lock.Holders[i].Seconds
		}
		return 0
	}
	first := r.Locks.Locks[0]
	lock := slices.MaxFunc(r.Locks.Locks, func(a, b profiles.Lock) int { return cmp.Compare(caused(a), caused(b)) })
	name := holderName(worst.Function) + words.When(worst.Helper != "", ", through "+shortName(worst.Helper, pairWidth)+",")
	return fmt.Sprintf("The lock %s has %s of the waiting. %s causes %s of all waiting%s.",
		lockName(first.Name, nameWidth), shareOf(first.WaitSeconds, r.waited), name, shareOf(worst.Seconds, r.waited),
		words.When(lock.Name != first.Name, ", at "+lockName(lock.Name, nameWidth)))
}

func holderName(function string) string {
	if function == metered.Unknown {
		return "An unknown holder"
	}
	return shortName(function, nameWidth)
}

// worstWait is the pair with the largest measure, or one that is all zero.
func (r lockReport) worstWait(measure func(profiles.Wait) float64) profiles.Wait {
	return slices.MaxFunc(append([]profiles.Wait{{}}, r.Waits...), func(a, b profiles.Wait) int { return cmp.Compare(measure(a), measure(b)) })
}

func (r lockReport) stuck() string {
	w := r.worstWait(func(w profiles.Wait) float64 { return float64(w.Stuck) })
	if w.Stuck == 0 {
		return ""
	}
	return fmt.Sprintf("The program may be stuck: as the profile ended, %s had long been waiting for %s.",
		shortName(w.Waiter, nameWidth), shortName(w.Holder, nameWidth))
}

func (r lockReport) keptOut() string {
	refused := func(s profiles.Site) bool { return float64(s.FailedTries) > fewTries*float64(s.Acquisitions) }
	if !slices.ContainsFunc(r.Sites, refused) {
		return ""
	}
	w := r.worstWait(func(w profiles.Wait) float64 { return float64(w.FailedTries) })
	lock := slices.MaxFunc(r.Locks.Locks, func(a, b profiles.Lock) int { return cmp.Compare(a.FailedTries, b.FailedTries) })
	return fmt.Sprintf("The lock %s refused %s of %s failed tries. %s kept %s out %s times.",
		lockName(lock.Name, nameWidth), shareOf(float64(lock.FailedTries), float64(r.failedTries)), humanize.Comma(r.failedTries),
		holderName(w.Holder), shortName(w.Waiter, nameWidth), humanize.Comma(w.FailedTries))
}

// slowestWait is for a program whose waits are few, but long.
func (r lockReport) slowestWait() string {
	each := func(w profiles.Wait) float64 { return w.Seconds / float64(max(w.Count, 1)) }
	w := r.worstWait(each)
	if r.isContended() || each(w) < longWait {
		return ""
	}
	return fmt.Sprintf("Waits are few but long: %s waited %s at a time for %s.",
		shortName(w.Waiter, nameWidth), sample.Seconds(each(w)), shortName(w.Holder, nameWidth))
}

func (r lockReport) longestHolder() string {
	use := r.Uses[0]
	switch name := holderName(use.Function); {
	case use.HoldSeconds <= 0 || r.Seconds <= 0:
		return ""
	case use.HoldSeconds > 1.005*r.Seconds:
		return fmt.Sprintf("%s holds longest: %s holds are open on average.", name, howMany(use.HoldSeconds/r.Seconds))
	default:
		return fmt.Sprintf("%s holds longest: %s of the time.", name, shareOf(use.HoldSeconds, r.Seconds))
	}
}

func (r lockReport) busiest() string {
	site := r.mostTaken[0]
	rate := float64(site.Acquisitions) / r.Seconds
	return words.When(r.Seconds > 0 && rate >= busyRate,
		fmt.Sprintf("%s locks %.1f million times a second: is it in a loop?", shortName(site.Function, 46), rate/1e6))
}
