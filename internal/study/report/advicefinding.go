package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/decide"
	"github.com/rmbench/rmbench/internal/study/folder"
	"github.com/rmbench/rmbench/internal/study/words"
	"github.com/rmbench/rmbench/locking"
)

func (r result) adviceDraft() (d draft) {
	a := r.Advice
	base, gains := a.Baseline, a.With(folder.Gains)
	d.detail("A size must be sustained with each of %d seeds, which are the same for every change.", len(a.Seeds))
	switch r.Doubt.Kind {
	case decide.OwnLock:
		d.lead = plain("no change can be ranked, because a forecast does not run the code of %s, so it cannot tell how long %s makes a goroutine wait", words.List(base.OwnLocks), base)
	case decide.Interrupted:
		d.lead = plain("no change is ranked, because the search for %s was interrupted", base)
		d.qualifier = words.When(base.Nodes > 0, "It sustains "+sizeOf(base)+" nodes.")
	case decide.ChangesOpen:
		d.lead = plain("the ranking was interrupted, with %d of %d changes still open", len(r.Doubt.About), len(a.Changes))
		d.qualifier = fmt.Sprintf("%s sustains %s nodes.", base, sizeOf(base))
		if len(gains) > 0 {
			d.why.text = fmt.Sprintf("The best change so far is %s, with %s.", gains[0], sizeOf(gains[0]))
		}
		d.noteUnranked(a)
	case decide.NotTheScheduler:
		d.lead = plain("no change can be ranked, because the scheduler is not what limits %s", base)
		d.qualifier = fmt.Sprintf("Its search %swas ended by %s.", words.When(base.Nodes > 0, "passed "+words.Counted(base.Nodes, "node")+" and "), base.Explanation())
	default:
		r.sayRanking(&d)
		d.noteUnranked(a)
		r.noteConfirmations(&d)
	}
	return d
}

// sayRanking leads with the path if one was asked for, and else with the best change.
func (r result) sayRanking(d *draft) {
	a := r.Advice
	base, gains := a.Baseline, a.With(folder.Gains)
	single := plain("no single change%s is shown to gain on %s, with %s nodes", words.When(len(a.With(folder.Unranked)) > 0, " that can be ranked"), base, sizeOf(base))
	if r.Outcome == decide.Winner {
		single = plain("the best %schange is %s: from %s to %s nodes%s", words.When(a.Target > 0, "single "), r.Leader(), sizeOf(base), sizeOf(gains[0]),
			words.When(base.Nodes > 0, " ("+percentChange(gains[0].Gain)+")"))
	}
	d.why.text = fmt.Sprintf("What limits %s now is %s.", base, culpritWords(base.Culprit))
	d.detail("What ended the search for %s is %s.", base, base.Explanation())
	if a.Target > 0 {
		d.lead, d.qualifier = pathLead(a), single.sentence()
		if a.Obstacle != "" {
			d.why.text = fmt.Sprintf("In the way: %s.", a.Obstacle)
		}
		return
	}
	d.lead, d.qualifier = single, cmp.Or(r.bestNow(gains), otherWay(gains), words.When(base.Nodes == 0, r.heldTooMany(base.Strategy)))
	if i := slices.IndexFunc(a.Changes, func(c folder.Change) bool { return c.Nodes > base.Nodes }); i >= 0 && a.Changes[i].Effect == folder.Unranked {
		d.qualifier = fmt.Sprintf("With %s it sustains %s, but %s ended that search.", a.Changes[i], sizeOf(a.Changes[i]), a.Changes[i].EndedBy())
	}
}

// culpritWords say what a culprit's operation is, since a newcomer does not know its name.
func culpritWords(c folder.Culprit) string {
	op, err := locking.OpNamed(c.Operation)
	switch {
	case c.Kind == folder.SlowPlanStep:
		return "the plan step, which takes so long that reservations take effect late"
	case err != nil:
		return c.String()
	}
	return op.Info().Holder + words.When(c.Kind == folder.Holder, ", which holds the "+c.Lock+" lock")
}

// bestNow names the change that does most for lag at the size that was given, if the one that carries most leaves twice as much.
func (r result) bestNow(gains []folder.Change) string {
	keepUp := slices.DeleteFunc(slices.Clone(gains), func(c folder.Change) bool { return c.OverloadedNow || c.LagNow == 0 })
	if len(keepUp) == 0 {
		return ""
	}
	best := slices.MinFunc(keepUp, func(a, b folder.Change) int { return cmp.Compare(a.LagNow, b.LagNow) })
	return words.When(gains[0].LagNow > 2*best.LagNow, fmt.Sprintf("At today's %s it leaves a lag of %s, and %s leaves %s.",
		words.Counted(r.Parameters.Nodes, "node"), lagNow(gains[0]), best, lagNow(best)))
}

// luckLeavesOpen says what luck leaves open, or is empty.
func luckLeavesOpen(a *folder.Advice) string {
	const mostNamed = 3
	var unclear []string
	for _, c := range a.With(folder.Unclear) {
		unclear = append(unclear, c.String())
	}
	base := folder.Search{Sustained: a.Baseline.Nodes, Failed: a.Baseline.Failed, Vary: folder.VaryNodes, Ending: a.Baseline.Ending}
	return words.Sentences(
		words.When(len(unclear) > 0, "Cannot tell: "+words.Some(unclear, mostNamed)+"."),
		words.When(decide.IsWide(base), fmt.Sprintf("From %s, %s passes or fails by luck, so these runs cannot tell a change within that range from none.", Bracket(base), a.Baseline)))
}

// otherWay names the best change to an operation if the best of all is to none, and the other way round.
func otherWay(gains []folder.Change) string {
	for _, c := range gains {
		switch {
		case c.Operation != "" && gains[0].Operation == "":
			return fmt.Sprintf("The best change to an operation is %s, with %s nodes.", c, sizeOf(c))
		case c.Operation == "" && gains[0].Operation != "":
			return fmt.Sprintf("The best that leaves the operations as they are is %s, with %s nodes.", c, sizeOf(c))
		}
	}
	return ""
}

func pathLead(a *folder.Advice) clause {
	target := words.Counted(a.Target, "node")
	who, path := about(a.Baseline, ""), "the path"
	for _, step := range a.Path {
		if step.Kind == folder.OtherStrategy {
			who, path = plain("a path that replaces %s with %s", a.Baseline, step), "it"
		}
	}
	switch {
	case a.Obstacle != "" && len(a.Path) == 0:
		who.text += fmt.Sprintf(" does not reach %s, and no path was found", target)
	case a.Obstacle != "":
		who.text += fmt.Sprintf(" does not reach %s: %s ends at %s", target, path, sizeOf(a.Reached()))
	case len(a.Path) == 0:
		who.text += " already sustains " + target
	default:
		who.text += fmt.Sprintf(" reaches %s in %s", target, words.Counted(len(a.Path), "step"))
	}
	return who
}

// noteUnranked warns once for each kind of limit, with the reason of the first change that met it.
func (d *draft) noteUnranked(a *folder.Advice) {
	const mostNamed = 4
	for _, alike := range groupBy(a.With(folder.Unranked), func(c folder.Change) folder.Limit { return c.Limit }) {
		var names []string
		for _, c := range alike {
			names = append(names, c.String()+words.When(c.Nodes > 0, " ("+sizeOf(c)+" nodes)"))
		}
		reason, _, _ := strings.Cut(alike[0].Explanation(), "\n")
		d.warn("Not ranked: %s. The search was ended by %s.", words.Some(names, mostNamed), reason)
	}
}

func (r result) noteConfirmations(d *draft) {
	confirmed, wanted := r.Advice.Confirmed, r.Parameters.ForecastCores
	if len(confirmed) > 0 && r.Machine.Procs < wanted {
		instead := "Both sizes were forecast again for that many, so the error says nothing of " + words.Counted(wanted, "core") + "."
		if confirmed[0].Cores == wanted {
			instead = "The measured runs paid their CPU costs asleep, in place of the missing cores."
		}
		d.warn("This machine has %s, not the forecast's %d. %s", words.Counted(r.Machine.Procs, "core"), wanted, instead)
	}
	for _, c := range confirmed {
		switch {
		case c.Measured.Limit != folder.SchedulerLimit:
			d.warn("The measured search for %s was ended by %s.", c.Forecast, c.Measured.Explanation())
		case c.Disturbed:
			d.warn("Other processes disturbed the runs that ended the measured search for %s. %s", c.Forecast, stopOthers)
		}
	}
}

// noGains names in one sentence the changes that gain nothing, or is empty. It names an operation if no change to it does.
func noGains(a *folder.Advice) string {
	var strategies, settings, operations []string
	for _, c := range a.With(folder.NoGain) {
		matters := func(other folder.Change) bool { return other.Operation == c.Operation && other.Effect != folder.NoGain }
		switch {
		case c.Kind == folder.OtherStrategy:
			strategies = append(strategies, c.Strategy)
		case c.Operation == "":
			settings = append(settings, c.String())
		case !slices.ContainsFunc(a.Changes, matters) && !slices.Contains(operations, c.Operation):
			operations = append(operations, c.Operation)
		}
	}
	if lanes := slices.DeleteFunc(a.With(folder.NoGain), func(c folder.Change) bool { return c.Kind != folder.OtherLane }); len(lanes) == 2 { // they are listed first
		settings = slices.Replace(settings, 0, 2, "moving preemption")
	}
	parts := words.NonEmpty(words.Some(strategies, 2), strings.Join(settings, ", "), words.When(len(operations) > 0, "any change to "+words.Some(operations, 4)))
	return words.When(len(parts) > 0, "No gain: "+strings.Join(parts, "; ")+".")
}

// lagNow reads like "26 ms" or "overloaded". It is empty for a change that was not run at the size that was given.
func lagNow(c folder.Change) string {
	if c.OverloadedNow {
		return string(sample.Overloaded)
	}
	return words.When(c.LagNow > 0, sample.Seconds(c.LagNow))
}

// sizeOf reads like "3,296", "at least 86,400", "no result", or "under 20" if no size that was tried passed.
func sizeOf(c folder.Change) string {
	if c.Nodes == 0 && c.Limit != folder.SchedulerLimit {
		return "no result"
	}
	if c.Nodes == 0 && c.Limit == folder.SchedulerLimit && c.Failed > 1 {
		return "under " + humanize.Comma(int64(c.Failed))
	}
	return words.When(c.Limit != folder.SchedulerLimit, "at least ") + humanize.Comma(int64(c.Nodes))
}

// percentChange reads like "+47%".
func percentChange(ratio float64) string {
	return words.When(ratio >= 1, "+") + humanize.Comma(int64(math.Round(100*(ratio-1)))) + "%"
}
