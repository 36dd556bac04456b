package results

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rmbench/rmbench/core/dispatch/sample"
)

// RootBlame is BlameOf, with the time that events spent in the dispatcher shared out among the dispatcher's causes.
func (r Row) RootBlame(queue sample.Queue) sample.Blame {
	blame, dispatcher := r.BlameOf(queue), r.BlameOf(sample.Dispatcher)
	i := slices.IndexFunc(blame.Parts, func(p sample.Part) bool { return p.Activity == sample.Upstream })
	if i < 0 || dispatcher.Total <= 0 {
		return blame
	}
	var passedOn sample.Blame
	for _, part := range dispatcher.Parts {
		passedOn.Parts = append(passedOn.Parts, sample.Part{Cause: part.Cause, Lag: blame.Parts[i].Lag * dispatcher.Share(part)})
	}
	blame.Parts = slices.Delete(blame.Parts, i, i+1)
	return sample.SumBlame(blame, passedOn)
}

// explanation is why one queue of one row was late. Either part may be empty.
type explanation struct {
	// words read like "under global, 83% of the scheduler lag was spent waiting for the scheduler lock, held by the preemption scan".
	words string
	// lock says how busy that lock was.
	lock string
}

func (r Row) explain(queue sample.Queue) explanation {
	blame := r.RootBlame(queue)
	if blame.Total <= 0 || len(blame.Parts) == 0 {
		return explanation{}
	}
	spent := func(share float64, how string) string {
		return fmt.Sprintf("under %s, %s of the %s was spent %s", r.Strategy, percent(share), lagWords(queue), how)
	}
	top := blame.Parts[0]
	wait, named := MostBlamedLock(blame)
	if !named {
		return explanation{words: spent(blame.Share(top), top.String())}
	}
	found := explanation{spent(blame.Share(wait), waitWords(wait.Cause)), r.lockWords(wait.Cause)}
	if top.Activity != sample.Waiting && top.Lag > wait.Lag {
		found.words = fmt.Sprintf("%s, and %s %s", spent(blame.Share(top), top.String()), percent(blame.Share(wait)), waitWords(wait.Cause))
	}
	return found
}

// waitWords reads like "waiting for the scheduler lock, held by the preemption scan".
func waitWords(wait sample.Cause) string {
	_, words, _ := strings.Cut(wait.String(), ", ")
	return words
}

// lockWords says how busy a lock was, and how much of that was the holder's doing. It is empty without a lock meter.
func (r Row) lockWords(wait sample.Cause) string {
	use := r.LockUse(wait.Class)
	if use.Exclusive+use.Shared == 0 {
		return ""
	}
	byHolder := r.lockUse(wait.Class, func(op string) bool { return op == wait.HolderOp })
	if _, holder, known := strings.Cut(waitWords(sample.Cause{Activity: sample.Waiting, HolderOp: wait.HolderOp}), "held by "); known {
		return fmt.Sprintf("%s; %s accounts for %s of that", use, holder, percent((byHolder.Exclusive+byHolder.Shared)/(use.Exclusive+use.Shared)))
	}
	return use.String()
}

// overloadWords read like "global (6 of 8 samples, in report latency)".
func (r Row) overloadWords() string {
	words := fmt.Sprintf("%s (%d of %d samples", r.Strategy, r.Overloaded, len(r.Samples))
	if queue := mostOftenBehind(r.Samples); queue != "" {
		return words + ", in " + lagWords(queue) + ")"
	}
	if reason := r.overloadReason(); reason != "" {
		return words + "; in one, " + reason + ")"
	}
	return words + ")"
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
