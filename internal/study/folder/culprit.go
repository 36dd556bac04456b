package folder

import (
	"cmp"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/words"
)

// Culprit is what a run that gave out is most blamed on.
type Culprit struct {
	Kind CulpritKind `json:"kind"`
	// Operation is empty for the dispatcher's own work, and for a lock that was being handed over.
	Operation string `json:"operation,omitempty"`
	// Lock is the class that a Holder holds.
	Lock string `json:"lock,omitempty"`
	// In is where work waited in a run that is Unblamed.
	In sample.Station `json:"in,omitempty"`
}

// CulpritKind says in which way a culprit held work up.
type CulpritKind string

// The kinds of culprit.
const (
	Work          CulpritKind = "work"   // an operation's own time
	Holder        CulpritKind = "holder" // the waits behind an operation
	NoCore        CulpritKind = "no-core"
	SlowPlanStep  CulpritKind = "slow-plan-step"
	SkippedRounds CulpritKind = "skipped-rounds"
	Unblamed      CulpritKind = "unblamed" // the run has no blame
)

// String is what is stored as the bottleneck, such as "propose (scheduler lock)".
func (c Culprit) String() string {
	switch c.Kind {
	case Work:
		return cmp.Or(c.Operation, "the dispatcher")
	case Holder:
		return cmp.Or(c.Operation, "hand-overs") + " (" + c.Lock + " lock)"
	case NoCore:
		return "waiting for a core"
	case SlowPlanStep:
		return "slow plan step"
	case SkippedRounds:
		return "skipped rounds"
	case Unblamed:
		return words.Name(c.In.P99())
	}
	return ""
}
