package results

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/words"
	"github.com/rmbench/rmbench/locking"
)

func (s *Study) adviceDraft() draft {
	a := s.Advice
	base, gains := a.Baseline, a.With(Gains)
	d := draft{Finding: Finding{Metric: VaryNodes.unit(), Outcome: Inconclusive}}
	d.detail("A size must be sustained with each of %d seeds, which are the same for every change.", len(a.Seeds))
	open := len(slices.DeleteFunc(a.With(Unranked), func(c Change) bool { return c.Limit != "" }))
	switch {
	case base.OwnLocks != nil:
		d.lead = fmt.Sprintf("no change can be ranked, because a forecast does not run the code of %s, so it cannot tell how long %s makes a goroutine wait", words.List(base.OwnLocks), base)
		d.Next = s.asMeasured().command("capacity", Point{}, "--strategy", base.Strategy, "--max-lag", sample.Exact(a.MaxLag))
		return d
	case base.Limit == "":
		d.lead = "no change is ranked, because the search for " + base.String() + " was interrupted"
		d.qualifier = words.When(base.Nodes > 0, "It sustains "+base.Size()+" nodes.")
		return d
	case open > 0:
		d.lead = fmt.Sprintf("the ranking was interrupted, with %d of %d changes still open", open, len(a.Changes))
		d.qualifier = s.sentence(fmt.Sprintf("%s sustains %s nodes", base, base.Size()))
		if len(gains) > 0 {
			d.why = fmt.Sprintf("The best change so far is %s, with %s.", gains[0], gains[0].Size())
		}
		a.noteUnranked(&d.Finding)
		return d
	case base.Limit != SchedulerLimit:
		d.lead = fmt.Sprintf("no change can be ranked, because the scheduler is not what limits %s", base)
		d.qualifier = fmt.Sprintf("Its search %swas ended by %s.", words.When(base.Nodes > 0, "passed "+words.Counted(base.Nodes, "node")+" and "), base.Explanation())
		d.Next = s.repeat("run", base)
		return d
	case len(gains) == 0:
		d.Outcome, d.Best = Tie, []string{base.String()}
		d.lead = fmt.Sprintf("no single change%s is shown to gain on %s, with %s nodes", words.When(len(a.With(Unranked)) > 0, " that can be ranked"), base, base.Size())
	default:
		d.Outcome, d.Best = Winner, []string{gains[0].String()}
		d.lead = fmt.Sprintf("the best change is %s: from %s to %s nodes%s", gains[0], base.Size(), gains[0].Size(),
			words.When(base.Nodes > 0, " ("+Percent(gains[0].Gain)+")"))
	}
	d.why = fmt.Sprintf("What limits %s now is %s.", base, inWords(base.Bottleneck))
	d.detail("What ended the search for %s is %s.", base, base.Explanation())
	if a.Target > 0 {
		d.qualifier = s.sentence(strings.Replace(d.lead, "best change", "best single change", 1))
		d.lead = a.pathLead()
		if a.Obstacle != "" {
			d.why = fmt.Sprintf("In the way: %s.", a.Obstacle)
		}
	} else {
		d.qualifier = cmp.Or(s.bestNow(gains), otherWay(gains), s.noSize([]Search{{Strategy: base.Strategy, Sustained: base.Nodes}}))
		if i := slices.IndexFunc(a.Changes, func(c Change) bool { return c.Nodes > base.Nodes }); i >= 0 && a.Changes[i].Effect == Unranked {
			d.qualifier = fmt.Sprintf("With %s it sustains %s, but %s ended that search.", a.Changes[i], a.Changes[i].Size(), a.Changes[i].EndedBy())
		}
	}
	a.noteUnranked(&d.Finding)
	s.noteConfirmations(&d.Finding)
	d.Next = s.afterAdvice(gains)
	if i := slices.IndexFunc(a.Changes, func(c Change) bool { return c.OwnLocks != nil }); i >= 0 && d.Next != nil {
		measure := s.asMeasured().command("capacity", Point{}, "--strategies", base.Strategy+","+a.Changes[i].Strategy, "--max-lag", sample.Exact(a.MaxLag))
		d.Next = append(d.Next[:1], measure...)
	}
	return d
}

// inWords says what a bottleneck's operation is, since a newcomer does not know its name.
func inWords(bottleneck string) string {
	name, lock, waited := strings.Cut(strings.TrimSuffix(bottleneck, ")"), " (")
	op, err := locking.OpNamed(name)
	switch {
	case bottleneck == slowPlanStep:
		return "the plan step, which takes so long that reservations take effect late"
	case err != nil:
		return bottleneck
	}
	return op.Info().Holder + words.When(waited, ", which holds the "+lock)
}

// bestNow names the change that does most for lag at the size that was given, if the one that carries most leaves twice as much.
func (s *Study) bestNow(gains []Change) string {
	keepUp := slices.DeleteFunc(slices.Clone(gains), func(c Change) bool { return c.OverloadedNow || c.LagNow == 0 })
	if len(keepUp) == 0 {
		return ""
	}
	best := slices.MinFunc(keepUp, func(a, b Change) int { return cmp.Compare(a.LagNow, b.LagNow) })
	return words.When(gains[0].LagNow > 2*best.LagNow, fmt.Sprintf("At today's %s it leaves a lag of %s, and %s leaves %s.",
		words.Counted(s.Parameters.Nodes, "node"), gains[0].Lag(), best, best.Lag()))
}

// Doubts says what luck leaves open, or is empty.
func (a *Advice) Doubts() string {
	const mostNamed = 3
	var unclear []string
	for _, c := range a.With(Unclear) {
		unclear = append(unclear, c.String())
	}
	base := Search{Sustained: a.Baseline.Nodes, Failed: a.Baseline.Failed, Vary: VaryNodes, Ending: a.Baseline.Ending}
	return words.Sentences(
		words.When(len(unclear) > 0, "Cannot tell: "+words.Some(unclear, mostNamed)+"."),
		words.When(base.IsWide(), fmt.Sprintf("From %s, %s passes or fails by luck, so these runs cannot tell a change within that range from none.", base.Bracket(), a.Baseline)))
}

// otherWay names the best change to an operation if the best of all is to none, and the other way round.
func otherWay(gains []Change) string {
	for _, c := range gains {
		switch {
		case c.Operation != "" && gains[0].Operation == "":
			return fmt.Sprintf("The best change to an operation is %s, with %s nodes.", c, c.Size())
		case c.Operation == "" && gains[0].Operation != "":
			return fmt.Sprintf("The best that leaves the operations as they are is %s, with %s nodes.", c, c.Size())
		}
	}
	return ""
}

func (a *Advice) pathLead() string {
	target, end := words.Counted(a.Target, "node"), a.Reached()
	replaced := ""
	for _, step := range a.Path {
		if step.Kind == OtherStrategy {
			replaced = fmt.Sprintf("a path that replaces %s with %s", a.Baseline, step)
		}
	}
	who := cmp.Or(replaced, a.Baseline.String())
	switch {
	case a.Obstacle != "" && len(a.Path) == 0:
		return fmt.Sprintf("%s does not reach %s, and no path was found", a.Baseline, target)
	case a.Obstacle != "":
		return fmt.Sprintf("%s does not reach %s: %s ends at %s", who, target, cmp.Or(words.When(replaced != "", "it"), "the path"), end.Size())
	case len(a.Path) == 0:
		return fmt.Sprintf("%s already sustains %s", a.Baseline, target)
	}
	return fmt.Sprintf("%s reaches %s in %s", who, target, words.Counted(len(a.Path), "step"))
}

// noteUnranked warns once for each kind of limit, with the reason of the first change that met it.
func (a *Advice) noteUnranked(f *Finding) {
	const mostNamed = 4
	for _, alike := range groupBy(a.With(Unranked), func(c Change) Limit { return c.Limit }) {
		var names []string
		for _, c := range alike {
			names = append(names, c.String()+words.When(c.Nodes > 0, " ("+c.Size()+" nodes)"))
		}
		reason, _, _ := strings.Cut(alike[0].Explanation(), "\n")
		f.warn("Not ranked: %s. The search was ended by %s.", words.Some(names, mostNamed), reason)
	}
}

func (s *Study) noteConfirmations(f *Finding) {
	confirmed, wanted := s.Advice.Confirmed, s.Parameters.ForecastCores
	if len(confirmed) > 0 && s.Machine.Procs < wanted {
		instead := "Both sizes were forecast again for that many, so the error says nothing of " + words.Counted(wanted, "core") + "."
		if confirmed[0].Cores == wanted {
			instead = "The measured runs paid their CPU costs asleep, in place of the missing cores."
		}
		f.warn("This machine has %s, not the forecast's %d. %s", words.Counted(s.Machine.Procs, "core"), wanted, instead)
	}
	for _, c := range confirmed {
		switch {
		case c.Measured.Limit != SchedulerLimit:
			f.warn("The measured search for %s was ended by %s.", c.Forecast, c.Measured.Explanation())
		case c.Disturbed:
			f.warn("Other processes disturbed the runs that ended the measured search for %s. %s", c.Forecast, stopOthers)
		}
	}
}

func (s *Study) afterAdvice(gains []Change) [][]string {
	a := s.Advice
	switch {
	case len(a.Path) > 0:
		return s.repeat("capacity", a.Reached())
	case len(gains) > 0 && len(a.Confirmed) == 0:
		return append(s.repeat("capacity", gains[0]), s.repeat("advise", a.Baseline, "--confirm")...)
	case len(gains) > 0 && a.Target > 0:
		return s.repeat("capacity", gains[0])
	case a.Target == 0 && a.Baseline.Nodes > 0:
		return s.repeat("advise", a.Baseline, "--target-nodes", fmt.Sprint(2*a.Baseline.Nodes))
	}
	return s.repeat("run", a.Baseline)
}

// repeat is a command for the study's load with a change. A changed cost adds to the load's flags, and the rest replace them.
func (s *Study) repeat(name string, change Change, last ...string) [][]string {
	flags := []string{"--strategy", s.Strategies[0], "--forecast-cores", fmt.Sprint(s.Parameters.ForecastCores)}
	if name != "run" {
		flags = append(flags, "--max-lag", sample.Exact(s.Advice.MaxLag))
	}
	var costs []string
	for pair := range slices.Chunk(change.Flags, 2) {
		switch i := slices.Index(flags, pair[0]); {
		case strings.HasPrefix(pair[0], "--cost"):
			costs = append(costs, pair...)
		case i >= 0:
			copy(flags[i:], pair)
		default:
			flags = append(flags, pair...)
		}
	}
	return s.withLoad(name, flags, append(costs, last...))
}

// NoGains names in one sentence the changes that gain nothing, or is empty. It names an operation if no change to it does.
func (a *Advice) NoGains() string {
	var strategies, settings, operations []string
	for _, c := range a.With(NoGain) {
		matters := func(other Change) bool { return other.Operation == c.Operation && other.Effect != NoGain }
		switch {
		case c.Kind == OtherStrategy:
			strategies = append(strategies, c.Strategy)
		case c.Operation == "":
			settings = append(settings, c.String())
		case !slices.ContainsFunc(a.Changes, matters) && !slices.Contains(operations, c.Operation):
			operations = append(operations, c.Operation)
		}
	}
	if lanes := slices.DeleteFunc(a.With(NoGain), func(c Change) bool { return c.Kind != OtherLane }); len(lanes) == 2 { // they are listed first
		settings = slices.Replace(settings, 0, 2, "moving preemption")
	}
	parts := words.NonEmpty(words.Some(strategies, 2), strings.Join(settings, ", "), words.When(len(operations) > 0, "any change to "+words.Some(operations, 4)))
	return words.When(len(parts) > 0, "No gain: "+strings.Join(parts, "; ")+".")
}
