package results

import (
	"fmt"
	"strings"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/words"
)

// Cause is one reason for a queue's lag.
type Cause struct {
	sample.Cause
	Share float64
	// Words read like "waiting for the scheduler lock, held by the preemption scan".
	Words string
}

// BlameOf sums the lag of one queue in the row's samples by cause.
func (r Row) BlameOf(queue sample.Queue) sample.Blame {
	blames := make([]sample.Blame, len(r.Samples))
	for i, measured := range r.Samples {
		blames[i] = measured.Of(queue).Blame
	}
	return sample.SumBlame(blames...)
}

// Causes explains a queue's lag, largest share first. The time that events spent in the dispatcher is shared out
// among the dispatcher's causes, and the waits behind one holder are summed over the operations that waited.
func (r Row) Causes(queue sample.Queue) []Cause {
	blame, dispatcher := r.BlameOf(queue), r.BlameOf(sample.Dispatcher)
	if blame.Total <= 0 {
		return nil
	}
	var parts []sample.Part
	for _, part := range blame.Parts {
		if part.Activity != sample.Upstream || dispatcher.Total <= 0 {
			parts = append(parts, part)
			continue
		}
		for _, earlier := range dispatcher.Parts {
			parts = append(parts, sample.Part{Cause: earlier.Cause, Lag: part.Lag * dispatcher.Share(earlier)})
		}
	}
	for i, part := range parts {
		if part.Activity == sample.Waiting {
			parts[i].Op = ""
		}
	}
	var causes []Cause
	for _, part := range sample.SumBlame(sample.Blame{Parts: parts}).Parts {
		causes = append(causes, Cause{part.Cause, blame.Share(part), r.Describe(part.Cause)})
	}
	return causes
}

// ShareOf is the part of a queue's lag that its goroutines spent in one activity.
func (r Row) ShareOf(queue sample.Queue, activity sample.Activity) (share float64) {
	for _, cause := range r.Causes(queue) {
		if cause.Activity == activity {
			share += cause.Share
		}
	}
	return share
}

// Describe puts a cause of this row's lag into words.
func (r Row) Describe(cause sample.Cause) string {
	switch {
	case cause.Activity == sample.Waiting && cause.Op == "":
		_, wait, _ := strings.Cut(cause.String(), ", ")
		return wait
	case cause.Activity == sample.NotRunning && r.Samples[0].ForecastCores > 0: // there is no collector or OS
		return "waking up or waiting for a core"
	}
	return cause.String()
}

// blame returns a sentence on why a queue was late, or none without blame. It adds the queue to those that
// the finding explains, and says in the details how busy its most blamed lock was.
func (f *Finding) blame(late LateRow) string {
	row, causes := late.Row, late.Row.Causes(late.Queue)
	if len(causes) == 0 {
		return ""
	}
	f.explain(late)
	how, share := causes[0].Words, causes[0].Share
	wait, lockShare := MostBlamedLock(causes)
	if lockShare >= share {
		how = row.Describe(sample.Cause{Activity: sample.Waiting, Class: wait.Class})
		share = lockShare
	}
	if use := row.LockUse(wait.Class); use.Hold > 0 {
		f.detail("Under %s%s, %s; %s of the %s is spent %s.", row.Strategy, late.At, use, words.Percent(wait.Share), WaitIn(late.Queue), wait.Words)
	}
	return fmt.Sprintf("Under %s%s, %s of the %s is spent %s.", row.Strategy, late.At, words.Percent(share), WaitIn(late.Queue), how)
}

// MostBlamedLock returns the largest of the waits for the class of lock that explains most of a queue's lag,
// and the share of all the waits for that class. The share is zero if no class explains a tenth.
func MostBlamedLock(causes []Cause) (largest Cause, share float64) {
	shares := map[string]float64{}
	for _, cause := range causes {
		if cause.Activity == sample.Waiting {
			shares[cause.Class] += cause.Share
		}
	}
	for _, cause := range causes {
		if shares[cause.Class] >= 0.1 && shares[cause.Class] > share {
			largest, share = cause, shares[cause.Class]
		}
	}
	return largest, share
}

// WaitIn is what the wait in a queue is called, such as "scheduler lag" or "call latency".
func WaitIn(queue sample.Queue) string { return Name(queue.P99()) }

// Name is a metric's label without its "p99", for a table whose caption says so once.
func Name(unit sample.Unit) string { return strings.TrimPrefix(unit.Label(), "p99 ") }
