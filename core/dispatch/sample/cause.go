package sample

import (
	"cmp"
	"slices"

	"github.com/rmbench/rmbench/locking"
)

// wordsFor words an operation's name, which may come from a stored result.
func wordsFor(name string) locking.OpInfo {
	if name == Route {
		return locking.OpInfo{Doing: "passing preemption events on"}
	}
	op, err := locking.OpNamed(name)
	if err != nil {
		return locking.OpInfo{Doing: "handling " + cmp.Or(name, "an event"), Holder: name}
	}
	return op.Info()
}

// roleWords names the roles that share their operations with others. The rest follow from the operation.
var roleWords = map[string]string{
	"dispatcher": "the dispatcher",
	"scheduler":  "a scheduler worker",
	"preemption": "the preemption goroutine",
}

// String reads like "applying a kill, waiting for the scheduler lock, held by the preemption scan".
func (c Cause) String() string {
	doing := wordsFor(c.Op).Doing
	switch c.Activity {
	case Handling:
		return doing
	case Waiting:
		return doing + ", " + c.Wait()
	case NotRunning:
		return "not running (Go's scheduler, the collector or the OS)"
	case Upstream:
		return "still in the central dispatcher"
	}
	return string(c.Activity)
}

// Wait is the part of a waiting cause after the work: "waiting for the scheduler lock, held by the preemption scan".
func (c Cause) Wait() string { return "waiting for " + lockWords(c.Class) + c.holder() }

// IsOneLock tells a class with one lock from a class with a lock for each object.
func IsOneLock(class string) bool {
	return !slices.Contains([]string{"application", "node", "queue", "plan", "membership"}, class)
}

func lockWords(class string) string {
	switch {
	case IsOneLock(class):
		return "the " + class + " lock"
	case class == "application":
		return "an application lock"
	}
	return "a " + class + " lock"
}

func (c Cause) holder() string {
	if c.HolderOp == "" {
		return ""
	}
	if c.HolderRole == "searcher" {
		return ", held by an asynchronous search for an ask"
	}
	words := ", held by " + wordsFor(c.HolderOp).Holder
	if role, ok := roleWords[c.HolderRole]; ok {
		words += " on " + role
	}
	return words
}

// Share is the fraction of the total lag that a part accounts for.
func (b Blame) Share(p Part) float64 {
	if b.Total <= 0 {
		return 0
	}
	return p.Lag / b.Total
}

// SumBlame adds up the blame of several runs.
func SumBlame(blames ...Blame) Blame {
	var sum Blame
	for _, blame := range blames {
		sum.Total += blame.Total
		for _, part := range blame.Parts {
			if i := slices.IndexFunc(sum.Parts, func(p Part) bool { return p.Cause == part.Cause }); i >= 0 {
				sum.Parts[i].Lag += part.Lag
			} else {
				sum.Parts = append(sum.Parts, part)
			}
		}
	}
	slices.SortStableFunc(sum.Parts, func(a, b Part) int { return cmp.Compare(b.Lag, a.Lag) })
	return sum
}
