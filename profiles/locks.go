package profiles

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// Locks is a lock profile, summed by function and by lock. It is what "rmbench locks --format json" prints.
type Locks struct {
	Version int     `json:"version"`
	Seconds float64 `json:"seconds"`
	// Forecast says that the times are virtual.
	Forecast bool `json:"forecast,omitempty"`
	// MeterSeconds is the meter's own time, on all goroutines together.
	MeterSeconds float64  `json:"meterSeconds,omitempty"`
	Locks        []Lock   `json:"locks"`   // in order of the waiting caused
	Holders      []Holder `json:"holders"` // the same
	Sites        []Site   `json:"sites"`   // in order of time held
	Waits        []Wait   `json:"waits"`   // in order of time waited

	Uses []Use `json:"-"` // in order of time held
	// OwnModuleOnly says that "rmbench locks test" took the profile, so that it lacks the locks of dependencies.
	OwnModuleOnly bool `json:"-"`
}

// Lock is one field or variable, with all its instances.
type Lock struct {
	Name string `json:"name"`
	// Instances is 0 if the profile does not say, and so are the two shares of the busiest.
	Instances    int64   `json:"instances"`
	Acquisitions int64   `json:"acquisitions"`
	HoldSeconds  float64 `json:"holdSeconds"`
	WaitSeconds  float64 `json:"waitSeconds"`
	FailedTries  int64   `json:"failedTries"`
	// ReadShare and BusiestShare are shares of the acquisitions. HeldShare is one of the time, for the instance held longest.
	ReadShare    float64 `json:"readShare"`
	BusiestShare float64 `json:"busiestShare"`
	HeldShare    float64 `json:"heldShare"`

	Holders []Holder `json:"-"` // in order of the waiting caused
}

// Holder is what one function's holds cost others.
type Holder struct {
	Function    string  `json:"function"`
	Seconds     float64 `json:"seconds"`
	FailedTries int64   `json:"failedTries,omitempty"`
	// Helper is the function through which it takes the lock, if there is one.
	Helper string `json:"helper,omitempty"`
}

// Site is one function's use of locks in one mode.
type Site struct {
	Function     string  `json:"function"`
	Mode         string  `json:"mode"`
	Acquisitions int64   `json:"acquisitions"`
	HoldSeconds  float64 `json:"holdSeconds"`
	WaitSeconds  float64 `json:"waitSeconds"`
	FailedTries  int64   `json:"failedTries"`
}

// Use is one function's use of one lock in one mode.
type Use struct {
	Site
	Lock string

	// In the profile of a run these count operations, and leave out the time that is no work of theirs.
	operations int64
	work       time.Duration
}

// Wait is what it cost one function that another held the lock.
type Wait struct {
	Waiter      string  `json:"waiter"`
	Holder      string  `json:"holder"`
	Count       int64   `json:"count"`
	Seconds     float64 `json:"seconds"`
	FailedTries int64   `json:"failedTries,omitempty"`
	// Stuck is the waits that had been long when the profile ended in them.
	Stuck int64 `json:"stuck,omitempty"`
}

// Find returns the functions whose names end so. A whole name, and then whole words, come before other matches.
func (l *Locks) Find(end string) []string {
	var exact, words, others []string
	for _, site := range l.Sites {
		switch before, found := strings.CutSuffix(site.Function, end); {
		case !found:
		case before == "":
			exact = append(exact, site.Function)
		case strings.HasSuffix(before, "."), strings.HasSuffix(before, "/"):
			words = append(words, site.Function)
		default:
			others = append(others, site.Function)
		}
	}
	for _, names := range [][]string{exact, words, others} {
		if len(names) > 0 {
			return slices.Compact(slices.Sorted(slices.Values(names)))
		}
	}
	return nil
}

// Holds returns how often a function took the lock that it held longest, and for how long in all.
// Its other locks are most likely taken inside that one, and would count the same time again.
// In the profile of a run, the count is of operations.
func (l *Locks) Holds(function string) (count int64, total time.Duration) {
	for _, use := range l.Uses {
		if use.Function == function && cmp.Or(cmp.Compare(use.work, total), cmp.Compare(use.operations, count)) > 0 {
			count, total = use.operations, use.work
		}
	}
	return count, total
}
