package metered

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/google/pprof/profile"
)

// The errors of a call out of turn.
var (
	ErrRunning    = errors.New("metered: a lock profile is already running")
	ErrNotRunning = errors.New("metered: no lock profile is running")
)

// session is one profile, from its start to its stop.
type session struct {
	out       io.Writer
	began     time.Time
	stopClock func()
}

// StartProfile begins to profile every metered lock of the process. [StopProfile] writes the profile to w.
// It returns [ErrRunning] if a profile is already running.
func StartProfile(w io.Writer) error {
	_, err := start(w)
	return err
}

// StopProfile ends the profile and writes it, in pprof's format. Waits and holds that
// are still under way are counted so far. It returns [ErrNotRunning] if there is no profile.
func StopProfile() error { return stop(nil) }

func start(w io.Writer) (*session, error) {
	if w == nil {
		return nil, errors.New("metered: the profile's writer is nil")
	}
	books.mu.Lock()
	defer books.mu.Unlock()
	if books.running != nil {
		return nil, ErrRunning
	}
	books.begin(now())
	coarse.firstPeriod.store(1)
	coarse.first.store(books.firstTick)
	setTick(books.firstTick, books.firstTick)
	books.running = &session{out: w, began: time.Now(), stopClock: keepTime(books.firstTick, books.start)}
	return books.running, nil
}

// stop ends the running profile, if that is the wanted one or none is named.
func stop(wanted *session) error {
	books.mu.Lock()
	s := books.running
	if s == nil || wanted != nil && wanted != s {
		books.mu.Unlock()
		return ErrNotRunning
	}
	s.stopClock()
	stuck := stuckSinceStart() // inside the ledger's mutex, or a wait that ends now would count twice
	coarse.latest.store(notProfiling)
	length := now() - books.start
	books.finish(books.start + length)
	for request, count := range stuck {
		books.waits.add(books.site(&request), books.unknown(), count, time.Duration(count)*length)
	}
	p := books.profile()
	books.running = nil
	books.mu.Unlock()

	// The writer may be slow, or take a metered lock. Profile.Write would lose the error of its last flush.
	p.TimeNanos, p.DurationNanos = s.began.UnixNano(), int64(length)
	var encoded strings.Builder
	err := p.Compact().Write(&encoded)
	if err == nil {
		_, err = io.WriteString(s.out, encoded.String())
	}
	if err != nil {
		return fmt.Errorf("metered: cannot write the lock profile: %w", err)
	}
	return nil
}

// stuckSinceStart counts the goroutines that are blocked in a request that they made before the profile began.
// Locks record nothing then, but only then do their methods block in package sync directly.
func stuckSinceStart() map[calls]int64 {
	var goroutines []runtime.StackRecord
	n, complete := runtime.NumGoroutine(), false
	for !complete {
		goroutines = make([]runtime.StackRecord, n+n/4+16)
		n, complete = runtime.GoroutineProfile(goroutines)
	}
	stacks := map[[32]uintptr]int64{}
	for _, g := range goroutines[:n] {
		stacks[g.Stack0]++
	}
	stuck := map[calls]int64{}
	for stack, count := range stacks {
		frames := (&calls{stack: stack}).frames()
		caller := slices.IndexFunc(frames, func(f runtime.Frame) bool { return !isStandard(f.Function) })
		if caller < 1 || frames[0].Function != "runtime.gopark" || !strings.HasPrefix(frames[caller-1].Function, "sync.") {
			continue
		}
		switch strings.TrimPrefix(frames[caller].Function, ownPackage) {
		case "(*Mutex).Lock", "(*RWMutex).Lock":
			stuck[calls{stack, write}] = count
		case "(*RWMutex).RLock":
			stuck[calls{stack, read}] = count
		}
	}
	return stuck
}

// profile has a sample for the holds of each site, and one for its waits for each holder.
func (l *ledger) profile() *profile.Profile {
	p := NewProfile()
	locations := map[runtime.Frame]*profile.Location{}
	add := func(s *site, labels map[string][]string, values ...int64) {
		sample := &profile.Sample{Value: values, Label: labels}
		labels["mode"] = []string{s.mode.String()}
		for _, frame := range s.frames {
			if locations[frame] == nil {
				id := uint64(len(locations) + 1)
				function := &profile.Function{ID: id, Name: cmp.Or(frame.Function, Unknown), Filename: frame.File}
				locations[frame] = &profile.Location{ID: id, Mapping: p.Mapping[0], Line: []profile.Line{{Function: function, Line: int64(frame.Line)}}}
				p.Function = append(p.Function, function)
				p.Location = append(p.Location, locations[frame])
			}
			sample.Location = append(sample.Location, locations[frame])
		}
		p.Sample = append(p.Sample, sample)
	}
	for _, s := range l.sites {
		add(s, map[string][]string{}, s.acquisitions, int64(s.hold), 0, 0)
	}
	for pair, w := range l.waits {
		add(pair[0], map[string][]string{"holder": {pair[1].frames[0].Function}}, 0, 0, w.count, int64(w.delay))
	}
	return p
}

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
