package sample

import (
	"cmp"
	"fmt"
	"slices"
)

// opWords says each operation of package locking as something being done, and as the holder of a lock.
var opWords = map[string]struct{ doing, holder string }{
	"heartbeat":      {"handling a heartbeat", "a heartbeat"},
	"join":           {"adding a node", "a node joining"},
	"remove":         {"removing a node", "a node's removal"},
	"resize":         {"resizing a node", "a node's resize"},
	"submit":         {"submitting an application", "a submission"},
	"ask":            {"recording an ask", "an ask"},
	"withdraw":       {"withdrawing an ask", "a withdrawal"},
	"release":        {"releasing a container", "a release"},
	"collect":        {"collecting grants", "a collection of grants"},
	"finish":         {"finishing an application", "an application's finish"},
	"scan":           {"scanning for victims", "the preemption scan"},
	"mark":           {"applying a mark", "a mark"},
	"unmark":         {"withdrawing a mark", "an unmark"},
	"kill":           {"applying a kill", "a kill"},
	"reserve":        {"admitting a reservation", "a reservation's admission"},
	"plan-step":      {"following the plan", "a plan step"},
	"queue-report":   {"making a queue report", "a queue report"},
	"cluster-report": {"making a cluster report", "a cluster report"},
	"search":         {"searching for a placement", "a search for a placement"},
	"commit":         {"committing a placement", "a placement's commit"},
	Route:            {doing: "passing preemption events on"},
}

// roleWords names the roles that share their operations with others. The rest follow from the operation.
var roleWords = map[string]string{
	"dispatcher": "the dispatcher",
	"scheduler":  "a scheduler worker",
	"preemption": "the preemption goroutine",
}

// String reads like "applying a kill, waiting for the scheduler lock, held by the preemption scan".
func (c Cause) String() string {
	doing := cmp.Or(opWords[c.Op].doing, "handling "+cmp.Or(c.Op, "an event"))
	switch c.Activity {
	case Handling:
		return doing
	case Waiting:
		return doing + ", waiting for " + lockWords(c.Class) + c.holder()
	case NotRunning:
		return "not running (Go's scheduler, the collector or the OS)"
	case Upstream:
		return "still in the central dispatcher"
	}
	return string(c.Activity)
}

func lockWords(class string) string {
	switch class {
	case "application":
		return "an application lock"
	case "node", "queue", "plan":
		return "a " + class + " lock"
	}
	return "the " + class + " lock"
}

func (c Cause) holder() string {
	if c.HolderOp == "" {
		return ""
	}
	words := ", held by " + cmp.Or(opWords[c.HolderOp].holder, c.HolderOp)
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

// Top describes up to n of the largest parts, each like "71% of the lag: applying a kill". It omits parts under 1%.
func (b Blame) Top(n int) []string {
	var lines []string
	for _, part := range b.Parts {
		if share := b.Share(part); share >= 0.01 && len(lines) < n {
			lines = append(lines, fmt.Sprintf("%.0f%% of the lag: %s", 100*share, part.Cause))
		}
	}
	return lines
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
