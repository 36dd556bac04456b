package metered

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/google/pprof/profile"
)

// StartProfile begins to profile every metered lock of the process. [StopProfile] writes the profile to w.
// It returns [ErrRunning] if a profile is already running.
func StartProfile(w io.Writer) error {
	if w == nil {
		return errors.New("metered: the profile's writer is nil")
	}
	_, err := start(w)
	return err
}

// StopProfile ends the profile and writes it, in pprof's format. Waits and holds that
// are still under way are counted so far. It returns [ErrNotRunning] if there is no profile.
func StopProfile() error { return stopAndWrite(nil) }

func stopAndWrite(wanted *session) error {
	s, r, err := stop(wanted)
	if err != nil {
		return err
	}
	var encoded bytes.Buffer // Profile.Write would lose the error of its last flush
	if err = r.Profile(nil).Write(&encoded); err == nil {
		_, err = encoded.WriteTo(s.out)
	}
	if err != nil {
		return fmt.Errorf("metered: cannot write the lock profile: %w", err)
	}
	return nil
}

// The labels of a lock profile's samples. The last four are numbers.
const (
	ModeLabel   = "mode"
	LockLabel   = "lock"
	HolderLabel = "holder"
	HelperLabel = "helper" // the function through which the holder took the lock

	StuckLabel     = "stuck"
	InstancesLabel = "instances"
	BusiestLabel   = "busiest-acquisitions"
	HeldLabel      = "busiest-held"
)

// FailedTriesType is the fifth sample type, which the profile of a run lacks.
const FailedTriesType = "failed-tries"

// OwnModuleComment marks a profile that has only the locks of one module or workspace.
const OwnModuleComment = "The locks of dependencies and of the standard library are not seen."

// OverheadComment begins the comment that has the nanoseconds of the meter's own time.
const OverheadComment = "The meter's own time in nanoseconds: "

// NewProfile returns a lock profile with no samples, for a program that meters its locks in some other way.
func NewProfile() *profile.Profile {
	return &profile.Profile{
		SampleType: []*profile.ValueType{
			{Type: "acquisitions", Unit: "count"}, {Type: "hold", Unit: "nanoseconds"},
			{Type: "contentions", Unit: "count"}, {Type: "delay", Unit: "nanoseconds"},
		},
		PeriodType: &profile.ValueType{Type: "acquisitions", Unit: "count"},
		Period:     1,
		// A mapping that has its functions keeps pprof from looking for a binary.
		Mapping: []*profile.Mapping{{ID: 1, File: "locks", HasFunctions: true, HasFilenames: true, HasLineNumbers: true, HasInlineFrames: true}},
	}
}

// Profile has a sample for the holds of each stack and lock, and one for its waits for each holder.
// If declared is not nil, it gives the name of the lock that a call takes, or "".
func (r *Recording) Profile(declared func(Frame) string) *profile.Profile {
	w := writer{Profile: NewProfile(), locations: map[Frame]*profile.Location{}}
	w.TimeNanos, w.DurationNanos = r.Began.UnixNano(), int64(r.Length)
	w.Comments = []string{OverheadComment + strconv.FormatInt(int64(r.Overhead), 10)}
	w.SampleType = append(w.SampleType, &profile.ValueType{Type: FailedTriesType, Unit: "count"})
	w.DefaultSampleType = "delay"
	helpers := r.findHelpers()
	stacks := make([][]Frame, len(r.Stacks))
	for i, stack := range r.Stacks {
		stacks[i] = helpers.trim(stack)
	}
	for _, lock := range r.locks(stacks, declared) {
		for _, e := range lock.Entries {
			s := w.add(stacks[e.Stack], whole(e.Acquisitions), whole(e.Hold), whole(e.Contentions), whole(e.Delay), whole(e.FailedTries))
			s.Label = map[string][]string{ModeLabel: {e.Mode}, LockLabel: {lock.name}}
			s.NumLabel = map[string][]int64{
				InstancesLabel: {max(whole(lock.Instances), 1)}, BusiestLabel: {whole(lock.Busiest)}, HeldLabel: {whole(lock.LongestHeld)},
			}
			s.NumUnit = map[string][]string{InstancesLabel: {"count"}, BusiestLabel: {"count"}, HeldLabel: {"nanoseconds"}}
			if e.Holder != (Chain{}) {
				holder := helpers.caller(e.Holder)
				s.Label[HolderLabel] = []string{holder}
				if holder != e.Holder[0] {
					s.Label[HelperLabel] = []string{e.Holder[0]}
				}
			}
			if stuck := whole(e.Stuck); stuck > 0 {
				s.NumLabel[StuckLabel], s.NumUnit[StuckLabel] = []int64{stuck}, []string{"count"}
			}
		}
	}
	return w.Profile
}

// whole rounds up or down at random, so that many small estimates keep their sum.
func whole(estimate float64) int64 {
	if nearest := math.Round(estimate); math.Abs(estimate-nearest) < 0.01 {
		return int64(nearest)
	}
	return int64(estimate + rand.Float64())
}

type writer struct {
	*profile.Profile
	locations map[Frame]*profile.Location
}

func (w writer) add(stack []Frame, values ...int64) *profile.Sample {
	s := &profile.Sample{Value: values}
	for _, frame := range stack {
		if w.locations[frame] == nil {
			id := uint64(len(w.locations) + 1)
			function := &profile.Function{ID: id, Name: frame.Function, Filename: frame.File}
			w.locations[frame] = &profile.Location{ID: id, Mapping: w.Mapping[0], Line: []profile.Line{{Function: function, Line: int64(frame.Line)}}}
			w.Function = append(w.Function, function)
			w.Location = append(w.Location, w.locations[frame])
		}
		s.Location = append(s.Location, w.locations[frame])
	}
	w.Sample = append(w.Sample, s)
	return s
}

// Add joins to r the recording of another process, as if that had run afterwards.
func (r *Recording) Add(other *Recording) {
	if r.Began.IsZero() || other.Began.Before(r.Began) {
		r.Began = other.Began
	}
	r.Length += other.Length
	r.Overhead += other.Overhead
	for _, c := range other.Classes {
		c.Entries = slices.Clone(c.Entries)
		for i := range c.Entries {
			c.Entries[i].Stack += len(r.Stacks)
		}
		r.Classes = append(r.Classes, c)
	}
	r.Stacks = append(r.Stacks, other.Stacks...)
}
