package profiles

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/google/pprof/profile"

	"github.com/rmbench/rmbench/locking/metered"
)

// Locks is a lock profile, summed by function. It is what "rmbench locks --format json" prints.
type Locks struct {
	Version int     `json:"version"`
	Seconds float64 `json:"seconds"`
	// Forecast says that the times are virtual.
	Forecast bool   `json:"forecast,omitempty"`
	Sites    []Site `json:"sites"` // in order of time held
	Waits    []Wait `json:"waits"` // in order of time waited

	lines map[line]held
}

// Site is one function's use of locks in one mode.
type Site struct {
	Function     string  `json:"function"`
	Mode         string  `json:"mode"`
	Acquisitions int64   `json:"acquisitions"`
	HoldSeconds  float64 `json:"holdSeconds"`
	WaitSeconds  float64 `json:"waitSeconds"`
}

// Wait is the time that one function waited while another held the lock.
type Wait struct {
	Waiter  string  `json:"waiter"`
	Holder  string  `json:"holder"`
	Count   int64   `json:"count"`
	Seconds float64 `json:"seconds"`
}

// line is one request for a lock in the source.
type line struct {
	function, mode string
	number         int64
}

type held struct {
	count int64
	time  time.Duration
}

const maxProfileSize = 256 << 20

const howToProfile = "a lock profile comes from metered.StartProfile or metered.Handler in your program " +
	"(see docs/your-scheduler.md), or is the locks.pprof of 'rmbench run --profile DIR'"

// ReadLocks reads a lock profile. The error for any other file says what that is, and how to make the right one.
func ReadLocks(path string) (*Locks, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	p, err := parse(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; %s", path, err, howToProfile)
	}
	var columns []int
	for _, wanted := range metered.NewProfile().SampleType {
		columns = append(columns, slices.IndexFunc(p.SampleType, func(t *profile.ValueType) bool {
			return t.Type == wanted.Type && t.Unit == wanted.Unit
		}))
	}
	if slices.Contains(columns, -1) {
		return nil, fmt.Errorf("%s: this is %s; %s", path, kindOf(p), howToProfile)
	}
	return summarize(p, columns), nil
}

func parse(file io.Reader) (*profile.Profile, error) {
	data, err := io.ReadAll(io.LimitReader(file, maxProfileSize+1))
	if unpacked, notGzip := gzip.NewReader(bytes.NewReader(data)); err == nil && notGzip == nil {
		if data, err = io.ReadAll(io.LimitReader(unpacked, maxProfileSize+1)); err != nil {
			return nil, fmt.Errorf("the file is cut short or damaged (%w)", err)
		}
	}
	switch {
	case err != nil:
		return nil, err
	case len(data) == 0:
		return nil, errors.New("the file is empty, as it is until metered.StopProfile is called")
	case len(data) > maxProfileSize:
		return nil, fmt.Errorf("the profile is larger than the limit of %d MiB", maxProfileSize>>20)
	}
	p, err := profile.ParseData(data)
	if err != nil {
		return nil, errors.New("this is not a pprof file")
	}
	return p, nil
}

func kindOf(p *profile.Profile) string {
	var types []string
	for _, t := range p.SampleType {
		types = append(types, t.Type)
	}
	switch has := func(name string) bool { return slices.Contains(types, name) }; {
	case has("cpu"):
		return "a CPU profile"
	case has("delay"):
		return "a mutex or block profile of Go's, which has no holds and no waiter beside its holder"
	case has("alloc_space"), has("inuse_space"), has("space"):
		return "a heap profile"
	case has("goroutine"):
		return "a goroutine profile"
	case has("lag"):
		return "rmbench's profile of lag"
	}
	return fmt.Sprintf("a profile of %q", strings.Join(types, ", "))
}

// summarize takes the columns of the four sample types, in their usual order.
func summarize(p *profile.Profile, columns []int) *Locks {
	locks := &Locks{
		Version: 1, Seconds: seconds(p.DurationNanos), Sites: []Site{}, Waits: []Wait{}, lines: map[line]held{},
		Forecast: slices.ContainsFunc(p.Comments, func(comment string) bool { return strings.HasPrefix(comment, forecastComment) }),
	}
	// Nanoseconds are summed, so that the result does not depend on the order of the samples.
	type sums struct{ count, hold, delay int64 }
	sites, waits := map[Site]sums{}, map[Wait]sums{}
	for _, s := range p.Sample {
		acquisitions, hold, contentions, delay := s.Value[columns[0]], s.Value[columns[1]], s.Value[columns[2]], s.Value[columns[3]]
		at := callSite(s)
		locks.lines[at] = held{
			count: locks.lines[at].count + cmp.Or(number(s, operationsLabel), acquisitions),
			time:  locks.lines[at].time + time.Duration(hold-number(s, overlapLabel)),
		}
		site := Site{Function: at.function, Mode: at.mode}
		sites[site] = sums{sites[site].count + acquisitions, sites[site].hold + hold, sites[site].delay + delay}
		if contentions != 0 || delay != 0 {
			wait := Wait{Waiter: at.function, Holder: label(s, "holder")}
			waits[wait] = sums{count: waits[wait].count + contentions, delay: waits[wait].delay + delay}
		}
	}
	for site, sum := range sites {
		site.Acquisitions, site.HoldSeconds, site.WaitSeconds = sum.count, seconds(sum.hold), seconds(sum.delay)
		locks.Sites = append(locks.Sites, site)
	}
	for wait, sum := range waits {
		wait.Count, wait.Seconds = sum.count, seconds(sum.delay)
		locks.Waits = append(locks.Waits, wait)
	}
	slices.SortFunc(locks.Sites, func(a, b Site) int {
		return cmp.Or(cmp.Compare(b.HoldSeconds, a.HoldSeconds), cmp.Compare(a.Function, b.Function), cmp.Compare(a.Mode, b.Mode))
	})
	slices.SortFunc(locks.Waits, func(a, b Wait) int {
		return cmp.Or(cmp.Compare(b.Seconds, a.Seconds), cmp.Compare(a.Waiter, b.Waiter), cmp.Compare(a.Holder, b.Holder))
	})
	return locks
}

// callSite is a sample's innermost call outside the wrappers of locks.
func callSite(s *profile.Sample) line {
	for _, location := range s.Location {
		for _, call := range location.Line {
			if call.Function != nil && !metered.IsWrapper(call.Function.Name) {
				return line{call.Function.Name, label(s, "mode"), call.Line}
			}
		}
	}
	return line{function: metered.Unknown, mode: label(s, "mode")}
}

func label(s *profile.Sample, key string) string {
	if values := s.Label[key]; len(values) > 0 {
		return values[0]
	}
	return metered.Unknown
}

func number(s *profile.Sample, key string) int64 {
	if values := s.NumLabel[key]; len(values) > 0 {
		return values[0]
	}
	return 0
}

func seconds(nanoseconds int64) float64 { return float64(nanoseconds) / 1e9 }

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
	var longest held
	for at, h := range l.lines {
		if at.function == function && cmp.Or(cmp.Compare(h.time, longest.time), cmp.Compare(h.count, longest.count)) > 0 {
			longest = h
		}
	}
	return longest.count, longest.time
}
