package input

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/rmbench/rmbench/loadgen/scenario"
	"github.com/rmbench/rmbench/loadgen/text"
)

// loadOutline is a copy of all that may be changed to suit Hadoop's files. What was changed is then found by looking.
type loadOutline struct {
	workloads []scenario.Workload
	// reservations and burst are their queues.
	reservations, burst []string
	warmup, leadIn      time.Duration
}

func outline(sc *scenario.Scenario) loadOutline {
	o := loadOutline{workloads: slices.Clone(sc.Workloads), warmup: sc.Warmup, leadIn: sc.LeadIn}
	if sc.Reservations != nil {
		o.reservations = sc.Reservations.Queues
	}
	if sc.Burst != nil {
		o.burst = sc.Burst.Queues
	}
	return o
}

// phrases are the parts of a sentence.
type phrases []string

func (p *phrases) add(holds bool, format string, args ...any) {
	if holds {
		*p = append(*p, fmt.Sprintf(format, args...))
	}
}

// changesTo reads like "workload batch runs in root.a, has 4 times its tasks; the reservations are left out". It may be empty.
func (o loadOutline) changesTo(now loadOutline) string {
	var all phrases
	for i, is := range now.workloads {
		changes := workloadChanges(o.workloads[i], is)
		all.add(changes != nil, "workload %s %s", is.Name, strings.Join(changes, ", "))
	}
	all.add(o.reservations != nil && now.reservations == nil, "the reservations are left out")
	all.add(now.reservations != nil && !slices.Equal(o.reservations, now.reservations), "the reservations are in %s", someLeaves(now.reservations))
	all.add(!slices.Equal(o.burst, now.burst), "the burst is in %s", someLeaves(now.burst))
	all.add(o.warmup != now.warmup, "the warm-up is %v, not %v", now.warmup, o.warmup)
	all.add(o.leadIn != now.leadIn, "the lead-in is %v, not %v", now.leadIn, o.leadIn)
	return strings.Join(all, "; ")
}

func workloadChanges(was, is scenario.Workload) (changes phrases) {
	factor := humanize.FtoaWithDigits(float64(is.Apps)*float64(is.Tasks)/float64(was.Apps)/float64(was.Tasks), 2)
	changes.add(!slices.Equal(was.Queues, is.Queues), "runs in %s", someLeaves(is.Queues))
	changes.add(factor != "1", "has %s times its tasks", factor)
	changes.add(was.Apps != is.Apps, "has %d applications, not %d", is.Apps, was.Apps)
	changes.add(was.Users != is.Users, "has %d users, not %d", is.Users, was.Users)
	changes.add(was.Every != is.Every, "comes every %v and lasts %v", is.Every, is.Lifetime)
	changes.add(was.Stagger && !is.Stagger, "comes in one wave")
	return changes
}

func someLeaves(paths []string) string { return text.ListUpTo(2, paths) }
