package report

import (
	"cmp"
	"slices"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/decide"
	"github.com/rmbench/rmbench/internal/study/words"
)

// shades tell activities apart by strength, because hue stands for the strategy.
var shades = []struct {
	activity sample.Activity
	label    string
	strength float64
}{
	{sample.Waiting, "waiting for a lock", 1},
	{sample.Handling, "working", 0.5},
	{sample.NotRunning, "not running", 0.17},
	{sample.Upstream, "still in the dispatcher", 0},
}

// explained is the subject's worst station, or, in a folder without that station's blame, the latest one that has some.
func (s subject) explained() sample.Station {
	blamed := slices.DeleteFunc(sample.Stations(), func(station sample.Station) bool { return len(s.BlameOf(station).Parts) == 0 })
	if len(blamed) == 0 || slices.Contains(blamed, s.Station()) {
		return s.Station()
	}
	return slices.MaxFunc(blamed, func(a, b sample.Station) int { return cmp.Compare(s.P99(a), s.P99(b)) })
}

// waitsUpstream reports whether a tenth of the wait in the subject's worst station was spent in the dispatcher.
func (s subject) waitsUpstream() bool {
	blame := s.BlameOf(s.Station())
	return slices.ContainsFunc(blame.Parts, func(p sample.Part) bool { return p.Activity == sample.Upstream && blame.Share(p) >= 0.1 })
}

// blameFigure has each strategy's worst station, and the shared one unless its wait is slight beside that.
func blameFigure(subjects []subject, shared sample.Station) figure {
	f := figure{Title: "What the wait was spent on", rowHeight: 26,
		Caption: "Each bar is all the wait in one queue, however small, by what its goroutines were doing meanwhile."}
	f.x = axis{label: "share of the wait", format: words.Percent, ticks: []float64{0, 0.25, 0.5, 0.75, 1}}
	seen := map[sample.Activity]bool{}
	for _, s := range subjects {
		for _, station := range slices.Compact([]sample.Station{s.explained(), shared}) {
			if s.P99(station) < s.P99(s.explained())/10 {
				continue
			}
			left := 0.0
			for _, shade := range shades {
				if share := s.ShareOf(station, shade.activity); share > 0 {
					f.add(bar(len(f.rows), left, left+share, ink, shade.strength))
					left += share
					seen[shade.activity] = true
				}
			}
			if left > 0 {
				f.rows = append(f.rows, s.style.Name+": "+waitIn(station))
			}
		}
	}
	for _, shade := range shades {
		if seen[shade.activity] {
			f.meanings.add(shade.label, bar(0, 0, 0, ink, shade.strength))
		}
	}
	return f
}

// mainCauses explains each strategy's worst station and the shared one, as the finding would.
func mainCauses(subjects []subject, shared sample.Station) grid {
	g := grid{Title: "Why it waited"}
	var locks, orders bool
	for _, s := range subjects {
		for _, station := range slices.Compact([]sample.Station{s.explained(), shared}) {
			causes := largest(s.Causes(station))
			g.addCauses(s, station, causes)
			locks = locks || slices.ContainsFunc(causes, isLockWait)
			orders = orders || station == sample.Preemption && len(causes) > 0
		}
	}
	g.Caption = words.Sentences("The largest cause of each wait, and any other of 10% or more.",
		words.When(locks, "The largest wait for a lock is shown from 1%."),
		"Shares are of all the wait in the queue, over all runs, so read each beside its p99.",
		words.When(slices.ContainsFunc(subjects, subject.waitsUpstream), "Time that an event spent in the dispatcher is put down to the dispatcher's causes."),
		words.When(orders, "Preemption orders have the blame of the goroutine that applies them, with whatever else it does."))
	return g
}

func isLockWait(c decide.Cause) bool { return c.Activity == sample.Waiting }

// largest keeps the largest wait for a lock however many causes are larger, since that names what a strategy can change.
func largest(causes []decide.Cause) []decide.Cause {
	lock := slices.IndexFunc(causes, isLockWait)
	named, _ := decide.MostBlamedLock(causes)
	var kept []decide.Cause
	for i, cause := range causes {
		if i == 0 || cause.Share >= 0.1 || cause == named || i == lock && cause.Share >= 0.01 {
			kept = append(kept, cause)
		}
	}
	return kept
}

// allCauses has the blame as it was stored, with the operation that waited.
func allCauses(subjects []subject) grid {
	g := grid{Title: "Every cause of 1% or more, by queue and operation", Folded: true}
	for _, s := range subjects {
		for _, station := range sample.Stations() {
			blame := s.BlameOf(station)
			var causes []decide.Cause
			for _, part := range blame.Parts {
				if share := blame.Share(part); share >= 0.01 {
					causes = append(causes, decide.Cause{Cause: part.Cause, Share: share})
				}
			}
			g.addCauses(s, station, causes)
		}
	}
	return g
}

func (g *grid) addCauses(s subject, station sample.Station, causes []decide.Cause) {
	for i, cause := range causes {
		p99 := medianCell("p99", s.Row, station.P99())
		p99.fields[0].head = "p99-sec" // of any station
		g.add(
			strategyCell(s.style),
			textCell("wait", short, waitIn(station)).tonedIf(i > 0, repeated),
			p99.tonedIf(i > 0, repeated),
			numberCell("share", words.Percent(cause.Share), digits("share", cause.Share)),
			textCell("cause", prose, causeWords(cause, s.IsForecast())))
	}
}
