package results

import (
	"fmt"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/words"
)

// explanation is why one queue of one row was late. Either part may be empty.
type explanation struct {
	// text read like "under global, 83% of the scheduler lag was spent waiting for the scheduler lock, held by the preemption scan".
	text string
	// lock says how busy that lock was.
	lock string
}

func (r Row) explain(queue sample.Queue) explanation {
	causes := r.Causes(queue)
	if len(causes) == 0 {
		return explanation{}
	}
	spent := func(cause Cause) string {
		return fmt.Sprintf("under %s, %s of the %s was spent %s", r.Strategy, words.Percent(cause.Share), WaitIn(queue), cause.Words)
	}
	top := causes[0]
	wait, share := MostBlamedLock(causes)
	if share == 0 {
		return explanation{text: spent(top)}
	}
	found := explanation{spent(wait), r.lockWords(wait)}
	if top.Activity != sample.Waiting {
		found.text = fmt.Sprintf("%s, and %s %s", spent(top), words.Percent(wait.Share), wait.Words)
	}
	return found
}

// lockWords says how busy a lock was, and how much of that was the holder's doing. It is empty without a lock meter.
func (r Row) lockWords(wait Cause) string {
	use := r.LockUse(wait.Class)
	if use.Hold == 0 {
		return ""
	}
	holder := holderOf(sample.Cause{HolderOp: wait.HolderOp})
	for _, lock := range r.Locks() {
		if lock.Class == wait.Class && lock.Op == wait.HolderOp {
			return fmt.Sprintf("%s; %s accounts for %s of that", use, holder, words.Percent(lock.Hold/use.Hold))
		}
	}
	return use.String()
}

// overloadWords read like "global (6 of 8 samples, in report latency)".
func (r Row) overloadWords() string {
	text := fmt.Sprintf("%s (%d of %d samples", r.Strategy, r.Overloaded, len(r.Samples))
	if queue := mostOftenBehind(r.Samples); queue != "" {
		return text + ", in " + WaitIn(queue) + ")"
	}
	if reason := r.overloadReason(); reason != "" {
		return text + "; in one, " + reason + ")"
	}
	return text + ")"
}

// overloadReason is that of the first overloaded sample, or empty.
func (r Row) overloadReason() string {
	for _, measured := range r.Samples {
		if measured.Verdict == sample.Overloaded {
			return measured.Reason
		}
	}
	return ""
}
