package profiles

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/pprof/profile"

	"github.com/rmbench/rmbench/locking/metered"
)

// sums has nanoseconds, so that a result does not depend on the order of the samples.
type sums struct {
	acquisitions, reads, hold, contentions, delay, failedTries, stuck, operations, work int64
	instances, busiest, busiestHeld                                                     int64 // of a lock
}

// totals is sums by some key.
type totals[K comparable] map[K]sums

func (t totals[K]) add(key K, s sums) {
	sum := t[key]
	sum.acquisitions += s.acquisitions
	sum.reads += s.reads
	sum.hold += s.hold
	sum.contentions += s.contentions
	sum.delay += s.delay
	sum.failedTries += s.failedTries
	sum.stuck += s.stuck
	sum.operations += s.operations
	sum.work += s.work
	sum.instances = max(sum.instances, s.instances)
	sum.busiest = max(sum.busiest, s.busiest)
	sum.busiestHeld = max(sum.busiestHeld, s.busiestHeld)
	t[key] = sum
}

// SumLocks adds up a profile that has the sample types of a lock profile.
func SumLocks(p *profile.Profile) *Locks {
	locks, sites, uses, waits := totals[string]{}, totals[Site]{}, totals[Use]{}, totals[Wait]{}
	holders, holdersOf, helpers := totals[string]{}, map[string]totals[string]{}, map[string]string{}
	for _, s := range p.Sample {
		sum := sumsOf(p, s)
		function, lock := placeOf(s)
		site := Site{Function: function, Mode: label(s, metered.ModeLabel)}
		locks.add(lock, sum)
		sites.add(site, sum)
		uses.add(Use{Site: site, Lock: lock}, sum)
		if sum.contentions == 0 && sum.delay == 0 && sum.failedTries == 0 {
			continue
		}
		holder := label(s, metered.HolderLabel)
		waits.add(Wait{Waiter: function, Holder: holder}, sum)
		holders.add(holder, sum)
		if holdersOf[lock] == nil {
			holdersOf[lock] = totals[string]{}
		}
		holdersOf[lock].add(holder, sum)
		for _, helper := range s.Label[metered.HelperLabel] {
			helpers[holder] = max(helpers[holder], helper)
		}
	}
	result := &Locks{
		Version: 1, Seconds: seconds(p.DurationNanos),
		Holders: listHolders(holders, helpers), Sites: listSites(sites), Waits: listWaits(waits), Uses: listUses(uses),
		Locks: listLocks(locks, p.DurationNanos),
	}
	for i, lock := range result.Locks {
		result.Locks[i].Holders = listHolders(holdersOf[lock.Name], helpers)
	}
	for _, comment := range p.Comments {
		result.Forecast = result.Forecast || strings.HasPrefix(comment, forecastComment)
		result.OwnModuleOnly = result.OwnModuleOnly || comment == metered.OwnModuleComment
		if own, err := strconv.ParseInt(strings.TrimPrefix(comment, metered.OverheadComment), 10, 64); err == nil {
			result.MeterSeconds += seconds(own)
		}
	}
	return result
}

func sumsOf(p *profile.Profile, s *profile.Sample) sums {
	value := func(sampleType string) int64 {
		if i := slices.IndexFunc(p.SampleType, func(t *profile.ValueType) bool { return t.Type == sampleType }); i >= 0 {
			return s.Value[i]
		}
		return 0
	}
	sum := sums{
		acquisitions: value("acquisitions"), hold: value("hold"), contentions: value("contentions"), delay: value("delay"),
		failedTries: value(metered.FailedTriesType), stuck: number(s, metered.StuckLabel),
		instances: number(s, metered.InstancesLabel), busiest: number(s, metered.BusiestLabel), busiestHeld: number(s, metered.HeldLabel),
	}
	sum.operations = cmp.Or(number(s, operationsLabel), sum.acquisitions)
	sum.work = sum.hold - number(s, overlapLabel)
	if label(s, metered.ModeLabel) == "read" {
		sum.reads = sum.acquisitions
	}
	return sum
}

// list makes a row of each total, and sorts them. It never returns nil, which JSON would print as null.
func list[K comparable, Row any](t totals[K], row func(K, sums) Row, compare func(a, b Row) int) []Row {
	rows := make([]Row, 0, len(t))
	for key, sum := range t {
		rows = append(rows, row(key, sum))
	}
	slices.SortFunc(rows, compare)
	return rows
}

func listLocks(t totals[string], length int64) []Lock {
	return list(t, func(name string, s sums) Lock {
		return Lock{
			Name: name, Instances: s.instances, Acquisitions: s.acquisitions, FailedTries: s.failedTries,
			HoldSeconds: seconds(s.hold), WaitSeconds: seconds(s.delay),
			ReadShare: share(s.reads, s.acquisitions), BusiestShare: share(s.busiest, s.acquisitions), HeldShare: share(s.busiestHeld, length),
		}
	}, func(a, b Lock) int {
		return cmp.Or(cmp.Compare(b.WaitSeconds, a.WaitSeconds), cmp.Compare(b.FailedTries, a.FailedTries),
			cmp.Compare(b.HoldSeconds, a.HoldSeconds), cmp.Compare(a.Name, b.Name))
	})
}

func listHolders(t totals[string], helpers map[string]string) []Holder {
	return list(t, func(function string, s sums) Holder {
		return Holder{Function: function, Seconds: seconds(s.delay), FailedTries: s.failedTries, Helper: helpers[function]}
	}, func(a, b Holder) int {
		return cmp.Or(cmp.Compare(b.Seconds, a.Seconds), cmp.Compare(b.FailedTries, a.FailedTries), cmp.Compare(a.Function, b.Function))
	})
}

func listSites(t totals[Site]) []Site { return list(t, Site.with, compareSites) }

func (site Site) with(s sums) Site {
	site.Acquisitions, site.FailedTries = s.acquisitions, s.failedTries
	site.HoldSeconds, site.WaitSeconds = seconds(s.hold), seconds(s.delay)
	return site
}

func compareSites(a, b Site) int {
	return cmp.Or(cmp.Compare(b.HoldSeconds, a.HoldSeconds), cmp.Compare(a.Function, b.Function), cmp.Compare(a.Mode, b.Mode))
}

func listUses(t totals[Use]) []Use {
	return list(t, func(use Use, s sums) Use {
		return Use{Site: use.with(s), Lock: use.Lock, operations: s.operations, work: time.Duration(s.work)}
	}, func(a, b Use) int { return cmp.Or(compareSites(a.Site, b.Site), cmp.Compare(a.Lock, b.Lock)) })
}

func listWaits(t totals[Wait]) []Wait {
	return list(t, func(wait Wait, s sums) Wait {
		wait.Count, wait.Seconds, wait.FailedTries, wait.Stuck = s.contentions, seconds(s.delay), s.failedTries, s.stuck
		return wait
	}, func(a, b Wait) int {
		return cmp.Or(cmp.Compare(b.Seconds, a.Seconds), cmp.Compare(b.FailedTries, a.FailedTries),
			cmp.Compare(a.Waiter, b.Waiter), cmp.Compare(a.Holder, b.Holder))
	})
}

// placeOf is a sample's innermost function outside the wrappers of locks, and its lock.
// The first profiles had no label for the lock. A run's has the class in the stack, and a program's only a line.
func placeOf(s *profile.Sample) (function, lock string) {
	var calls []profile.Line
	for _, location := range s.Location {
		for _, call := range location.Line {
			if call.Function != nil && len(calls) < 2 && (len(calls) > 0 || !metered.IsWrapper(call.Function.Name)) {
				calls = append(calls, call)
			}
		}
	}
	if len(calls) == 0 {
		return metered.Unknown, label(s, metered.LockLabel)
	}
	at := calls[0].Function
	class, ofRun := strings.CutSuffix(calls[len(calls)-1].Function.Name, " lock")
	switch {
	case len(s.Label[metered.LockLabel]) > 0 || at.Name == metered.Unknown:
		return at.Name, label(s, metered.LockLabel)
	case ofRun:
		return at.Name, class
	}
	return at.Name, fmt.Sprintf("%s at %s:%d", at.Name, path.Base(at.Filename), calls[0].Line)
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

// share is at most 1, which an estimate of a part may pass.
func share(part, whole int64) float64 {
	if whole <= 0 {
		return 0
	}
	return min(float64(part)/float64(whole), 1)
}
