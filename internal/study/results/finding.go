package results

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/words"
)

// Finding is what a study shows, in plain text.
type Finding struct {
	Metric  sample.Unit `json:"metric"`
	Outcome Outcome     `json:"outcome"`
	// Best has the best strategy first, then those that it does not beat. It is empty when inconclusive.
	Best []string `json:"best"`
	// Reason is the outcome with its setting, so that it can be quoted alone.
	// In a sweep, it and the fields above are about the last point.
	Reason string `json:"reason"`
	// Sentences are Reason and all the other sentences below.
	Sentences []string `json:"sentences"`
	// Next are the commands to try next, each without the program's name.
	Next [][]string `json:"next,omitempty"`

	// Answer is at most three sentences on who wins, by how much, and why.
	Answer []string `json:"-"`
	// Warnings are what a reader must know before trusting the answer, and Details the rest.
	Warnings, Details []string `json:"-"`
	// Late are the queues whose causes explain the answer, the most telling first.
	Late []LateRow `json:"-"`
}

// LateRow is one queue of one strategy.
type LateRow struct {
	Row   Row
	Queue sample.Queue
	// At is empty, or reads like " at 283 nodes".
	At string
}

// Outcome is the kind of a finding.
type Outcome string

// The outcomes.
const (
	Winner       Outcome = "winner"       // the best beats every strategy that is not in Best, and there is one
	Tie          Outcome = "tie"          // all in Best are shown to be close, and the baseline is among them
	Inconclusive Outcome = "inconclusive" // these samples cannot say
)

func (f Finding) String() string { return strings.Join(f.Sentences, " ") }

func (f *Finding) warn(format string, args ...any) {
	f.Warnings = append(f.Warnings, fmt.Sprintf(format, args...))
}

func (f *Finding) detail(format string, args ...any) {
	f.Details = append(f.Details, fmt.Sprintf(format, args...))
}

func (f *Finding) explain(late LateRow) {
	isShown := func(l LateRow) bool { return l.Row.Strategy == late.Row.Strategy && l.Queue == late.Queue }
	if len(late.Row.Causes(late.Queue)) > 0 && !slices.ContainsFunc(f.Late, isShown) {
		f.Late = append(f.Late, late)
	}
}

// draft is a finding whose answer is still in parts. All but lead may be empty.
type draft struct {
	Finding
	// at is the point that the outcome is about.
	at Point
	// sweep and lead are clauses, since either may have to follow other words: how each strategy scales, and the outcome.
	sweep, lead string
	// The rest are sentences: what qualifies the outcome, its cause, and how late the dispatcher is.
	qualifier, why, dispatcher string
}

// Finding puts the study into words.
func (s *Study) Finding() Finding {
	switch {
	case s.Advice != nil:
		return s.finish(s.adviceDraft())
	case len(s.Searches) > 0:
		return s.finish(s.capacityDraft())
	}
	tables := s.Tables()
	last := tables[len(tables)-1]
	d := last.draft()
	s.noteSweep(&d, tables)
	d.Next = s.afterComparison(last)
	return s.finish(d)
}

// finish keeps the answer to three sentences, and leaves the others to the details.
func (s *Study) finish(d draft) Finding {
	s.noteCap(&d)
	f := d.Finding
	f.Warnings = slices.Concat(s.remarks(), f.Warnings)
	s.noteOwnLocks(&f, d.at)
	s.noteWorkers(&f)
	s.noteMachine(&f)
	if !s.Complete {
		f.warn("The study stopped early; these are the runs that finished.")
	}
	if f.Outcome == Inconclusive {
		f.Best = []string{} // not null, in JSON
	}

	forecast := words.When(s.IsForecast(), "in this forecast, ")
	lead := words.When(d.at != Point{}, "at "+d.at.InWords()+", ") + d.lead
	if hasPath := s.Advice != nil && s.Advice.Target > 0; f.Outcome == Tie && !hasPath && slices.Contains(f.Best, s.Strategies[0]) {
		lead += ", so by that measure, keep what you have"
	}
	opening := []string{s.sentence(forecast + lead)}
	if d.sweep != "" {
		opening = []string{s.sentence(forecast + d.sweep), s.sentence(lead)}
	}
	middle, closing := words.NonEmpty(d.qualifier, d.why), words.NonEmpty(d.dispatcher)
	room := min(3-len(opening)-len(closing), len(middle))
	f.Answer = slices.Concat(opening, middle[:room], closing)
	f.Details = slices.Concat(middle[room:], f.Details)
	f.Reason = fmt.Sprintf("In %s%s, with %s, %s%s.", words.When(s.IsForecast(), "a forecast of "), s.Parameters.Scenario,
		words.List(s.facts(d.at)), words.When(s.coverage() != "", "over "+s.coverage()+", "), d.lead)
	f.Sentences = slices.Concat([]string{f.Reason}, opening[:len(opening)-1], middle[:room], closing, f.Warnings, f.Details)
	return f
}

// sentence ends a clause, and gives it a capital unless it begins with a strategy's name.
func (s *Study) sentence(clause string) string {
	first, _, _ := strings.Cut(clause, " ")
	if slices.ContainsFunc(s.Strategies, func(name string) bool { return strings.HasPrefix(name+" ", strings.TrimSuffix(first, ",")+" ") }) {
		return clause + "."
	}
	return words.Capital(clause) + "."
}

// Heading says in a line what was run, at one point of a sweep or at none.
func (s *Study) Heading(at Point) string {
	facts, p := s.facts(at), s.Parameters
	switch runs := words.Counted(max(s.Count, 1), "run"); {
	case len(s.Searches) > 0, s.Advice != nil:
	case p.Duration > 0 && !p.ClosedLoop && p.Cycle == 0:
		facts = append(facts, runs+" of "+sample.Seconds(p.Duration))
	default:
		facts = append(facts, runs)
	}
	heading := words.When(s.IsForecast(), "Forecast of ") + p.Scenario + ": " + strings.Join(facts, ", ")
	if coverage := s.coverage(); coverage != "" {
		return heading + ", over " + coverage
	}
	return heading
}

// coverage says how much of a load that repeats its runs, or the sizes that its searches report, had to last.
func (s *Study) coverage() string {
	window := s.Parameters.Duration
	if len(s.Searches) > 0 {
		window = max(window, s.Searches[0].LongWindow)
	}
	return s.Parameters.Coverage(window)
}

// searched is what a study searches over and the bound on its lag, or else nothing.
func (s *Study) searched() (vary Dimension, maxLag float64) {
	switch {
	case s.Advice != nil:
		return VaryNodes, s.Advice.MaxLag
	case len(s.Searches) > 0:
		return s.Searches[0].Vary, s.Searches[0].MaxLag
	}
	return "", 0
}

// heldReservations reads like "2,000 reservations" if a flag keeps them from growing with the nodes, and is otherwise empty.
func (s *Study) heldReservations() string {
	searched, _ := s.searched()
	given := slices.ContainsFunc(s.Load, func(flag string) bool { return strings.HasPrefix(flag, "--reservations=") })
	return words.When(given && (searched == VaryNodes || len(s.Axes.Nodes) > 0), words.Counted(s.Parameters.Reservations, "reservation"))
}

// facts are the size, the costs and the cores, but for what is swept or searched and has no value at the point.
func (s *Study) facts(at Point) []string {
	p := s.Parameters
	searched, maxLag := s.searched()
	if len(s.Axes.Nodes) > 0 || searched == VaryNodes {
		p.Nodes, p.Reservations = at.Nodes, 0 // they grow with the nodes
	}
	costs := "no added costs"
	if model := s.CostModel; model != nil {
		costs = model.Source + " costs" + words.When(model.Name != p.Scenario, " ("+model.Name+")") + words.When(model.Asleep, " paid asleep")
	}
	cores := cmp.Or(p.ForecastCores, s.Machine.Cores)
	if len(s.Axes.ForecastCores) > 0 {
		cores = at.ForecastCores
	}
	return words.NonEmpty(
		words.When(p.Nodes > 0, words.Counted(p.Nodes, "node")),
		words.When(p.Reservations > 0 && searched == "", words.Counted(p.Reservations, "reservation")),
		Point{Workers: at.Workers, Procs: at.Procs}.InWords(),
		words.When(s.heldReservations() != "", s.heldReservations()+" at every size"),
		costs,
		words.When(cores > 0, words.Counted(cores, "core")),
		words.When(searched != "", "p99 lag within "+sample.Seconds(maxLag)))
}
