package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/decide"
	"github.com/rmbench/rmbench/internal/study/folder"
	"github.com/rmbench/rmbench/internal/study/words"
)

// Finding is a decision in plain text.
type Finding struct {
	Metric  sample.Unit    `json:"metric"`
	Outcome decide.Outcome `json:"outcome"`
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

	// late are the waits whose causes explain the answer, the most telling first.
	late []lateRow
	// named are the causes that Answer gives.
	named []sample.Cause
}

// result is a study and its decision. Everything that is shown is made from one.
type result struct {
	*folder.Study
	decide.Decision
}

func newResult(study *folder.Study) result { return result{study, decide.Of(study)} }

// FindingOf puts the decision of a study into words.
func FindingOf(study *folder.Study) Finding { return newResult(study).finding() }

func (f Finding) String() string { return strings.Join(f.Sentences, " ") }

// encode returns finding.json.
func (f Finding) encode() []byte {
	var text bytes.Buffer
	indented := json.NewEncoder(&text)
	indented.SetIndent("", "  ")
	indented.SetEscapeHTML(false)
	_ = indented.Encode(f) // it is all strings, and a buffer takes any
	return text.Bytes()
}

// clause is a part of a sentence that may open it, or follow other words.
type clause struct {
	text string
	// opensWithName says that the text begins with a name, which gets no capital.
	opensWithName bool
}

// plain is a clause that opens with rmbench's own words.
func plain(format string, args ...any) clause { return clause{text: fmt.Sprintf(format, args...)} }

// about is a clause that opens with a name.
func about(name any, format string, args ...any) clause {
	return clause{fmt.Sprint(name) + fmt.Sprintf(format, args...), true}
}

// after puts some of rmbench's words, if there are any, before the clause.
func (c clause) after(opening string) clause {
	if opening == "" {
		return c
	}
	return clause{text: opening + c.text}
}

func (c clause) sentence() string {
	if c.opensWithName {
		return c.text + "."
	}
	return words.Capital(c.text) + "."
}

// explanation is a sentence that may give a cause.
type explanation struct {
	text  string
	cause sample.Cause
}

// draft is a finding whose answer is still in parts. All but lead may be empty.
type draft struct {
	// sweep is how each strategy scales, and lead is the outcome.
	sweep, lead clause
	qualifier   string
	// why is the cause of the outcome, and dispatcher how late that is.
	why, dispatcher   explanation
	warnings, details []string
	late              []lateRow
}

func (d *draft) warn(format string, args ...any) {
	d.warnings = append(d.warnings, fmt.Sprintf(format, args...))
}

func (d *draft) detail(format string, args ...any) {
	d.details = append(d.details, fmt.Sprintf(format, args...))
}

// demote makes room for a more important qualifier.
func (d *draft) demote(qualifier string) {
	d.details = append(words.NonEmpty(d.qualifier), d.details...)
	d.qualifier = qualifier
}

// withoutOverallWinner puts the lead behind the reason why there is none.
func (d *draft) withoutOverallWinner(reason string) {
	d.qualifier = words.When(d.lead.text != "", "Of the rest, "+d.lead.text+".")
	d.lead = plain("there is no overall winner, because %s", reason)
}

func (r result) finding() Finding {
	switch {
	case r.Advice != nil:
		return r.finish(r.adviceDraft(), r.afterAdvice())
	case len(r.Searches) > 0:
		return r.finish(r.capacityDraft(), r.afterCapacity())
	}
	d := tableDraft(r.Last())
	r.noteSweep(&d)
	return r.finish(d, r.afterComparison())
}

// finish keeps the answer to three sentences, and leaves the others to the details.
func (r result) finish(d draft, next []command) Finding {
	r.noteCap(&d)
	f := Finding{
		Metric: r.Metric, Outcome: r.Outcome, Best: append([]string{}, r.Best...), // not null, in JSON
		Next: r.commandLines(next), Warnings: r.warnings(d.warnings), late: d.late,
	}
	at, forecast := r.Point(), words.When(r.IsForecast(), "in this forecast, ")
	lead := d.lead.after(atWords(at))
	if hasPath := r.Advice != nil && r.Advice.Target > 0; r.Outcome == decide.Tie && !hasPath && slices.Contains(r.Best, r.Strategies[0]) {
		lead.text += ", so by that measure, keep what you have"
	}
	opening := []string{lead.after(forecast).sentence()}
	if d.sweep.text != "" {
		opening = []string{d.sweep.after(forecast).sentence(), lead.sentence()}
	}
	middle, closing := words.NonEmpty(d.qualifier, d.why.text), words.NonEmpty(d.dispatcher.text)
	room := min(3-len(opening)-len(closing), len(middle))
	f.Answer = slices.Concat(opening, middle[:room], closing)
	f.Details = slices.Concat(middle[room:], d.details)
	f.named = []sample.Cause{d.dispatcher.cause}
	if room == len(middle) {
		f.named = append(f.named, d.why.cause)
	}
	f.Reason = fmt.Sprintf("In %s%s, with %s, %s%s.", words.When(r.IsForecast(), "a forecast of "), r.Parameters.Scenario,
		words.List(r.facts(at)), words.When(r.coverage() != "", "over "+r.coverage()+", "), d.lead.text)
	f.Sentences = slices.Concat([]string{f.Reason}, opening[:len(opening)-1], middle[:room], closing, f.Warnings, f.Details)
	return f
}

// qualifier names those that a winner does not beat, with why if that is known, or those that a tie leaves behind.
func qualifier(r decide.Ranking, why string) string {
	isClose := "is close to " + words.List(r.Close)
	undecided := "runs cannot tell it from " + words.List(r.Undecided) + words.When(why != "", ": "+why)
	switch {
	case r.Outcome == decide.Tie:
		return words.When(len(r.Beaten) > 0, fmt.Sprintf("%s beats %s.", r.First, words.List(r.Beaten)))
	case len(r.Undecided) == 0:
		return words.When(len(r.Close) > 0, "It "+isClose+".")
	case len(r.Close) == 0:
		return "These " + undecided + "."
	}
	return "It " + isClose + ", and these " + undecided + "."
}
