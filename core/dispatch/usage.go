package dispatch

import (
	"math"
	"time"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/core/resource"
)

// PeekLeaves reads the use of the scheduler's leaves.
type PeekLeaves func() (total resource.Amount, leaves []core.Status)

// usageLog follows the use of the scheduler's leaves. It thins its points as the run goes on, so its size is bounded.
type usageLog struct {
	peek              PeekLeaves
	start, due, every time.Duration
	leaves            []sample.Usage // with Preempted as a running total
}

const maxUsagePoints = 128

func newUsageLog(peek PeekLeaves, start time.Duration) usageLog {
	if peek == nil {
		return usageLog{due: Never}
	}
	return usageLog{peek: peek, start: start, due: start, every: 20 * time.Millisecond}
}

func (u *usageLog) take(now time.Duration) {
	total, leaves := u.peek()
	if u.leaves == nil {
		u.leaves = make([]sample.Usage, len(leaves))
	}
	for i, leaf := range leaves {
		u.leaves[i].Queue = leaf.Queue
		u.leaves[i].Points = append(u.leaves[i].Points, sample.UsagePoint{
			At: (now - u.start).Round(time.Millisecond).Seconds(), Preempted: leaf.Preempted,
			Used: toFourDigits(leaf.Used.Share(total)), Guarantee: toFourDigits(leaf.Guarantee.Share(total)),
		})
	}
	if len(leaves) > 0 && len(u.leaves[0].Points) == maxUsagePoints {
		u.thin()
	}
	u.due = now + u.every
}

func toFourDigits(share float64) float64 { return math.Round(share*1e4) / 1e4 }

func (u *usageLog) thin() {
	u.every *= 2
	for i, leaf := range u.leaves {
		for j := range maxUsagePoints / 2 {
			leaf.Points[j] = leaf.Points[2*j]
		}
		u.leaves[i].Points = leaf.Points[:maxUsagePoints/2]
	}
}

func (u *usageLog) export() []sample.Usage {
	for _, leaf := range u.leaves {
		for j := len(leaf.Points) - 1; j >= 0; j-- {
			leaf.Points[j].Preempted -= leaf.Points[max(j-1, 0)].Preempted
		}
	}
	return u.leaves
}
