package report

import (
	"cmp"
	"encoding/base64"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/decide"
	"github.com/rmbench/rmbench/internal/study/folder"
	"github.com/rmbench/rmbench/internal/study/terminal"
	"github.com/rmbench/rmbench/internal/study/words"
)

func TestNothingThatIsShownDisagreesWithTheDecision(t *testing.T) {
	outcomes, doubts := map[string]bool{}, map[decide.DoubtKind]bool{}
	for seed := range uint64(800) {
		r := newResult(dice{rand.New(rand.NewPCG(seed, 0))}.study())
		kind := cmp.Or(words.When(r.Advice != nil, "advice"), words.When(r.Sizes != nil, "capacity"),
			words.When(len(r.Tables) > 1, "sweep"), either(r.Count == 0, "run", "comparison"))
		outcomes[kind+" "+string(r.Outcome)], doubts[r.Doubt.Kind] = true, true
		t.Run(fmt.Sprint(kind, " ", seed), func(t *testing.T) {
			if kind == "run" {
				checkRun(t, r)
				return
			}
			p := newPage(r)
			checkSentences(t, r, p.Finding)
			checkBadge(t, p)
			checkSummary(t, p)
			for _, s := range p.Sections {
				for _, g := range slices.Concat(s.Tables, s.Details) {
					checkDifferences(t, p, g)
					checkExports(t, p, g)
				}
				for _, f := range s.Figures {
					checkFigure(t, p, f)
				}
			}
		})
	}
	assert.Len(t, outcomes, 4*3+1, "every outcome of every kind; a run has one")
	for kind := decide.NoResult; kind <= decide.NotTheScheduler; kind++ {
		assert.True(t, doubts[kind], "no study has doubt %d", kind)
	}
}

// What a reader takes for a claim.
var (
	winClaim  = regexp.MustCompile(`(s\d) (?:wins|leads)\b|(s\d) keeps up, and|(s\d) sustains [^;]*, against|best change is (s\d)`)
	tieClaim  = regexp.MustCompile(`((?:s\d(?:, | and ))+s\d) tie\b|no single change.* gain on (s\d)`)
	openClaim = regexp.MustCompile(`runs cannot tell it from ((?:s\d(?:, | and ))*s\d)`)
	// A claim that the outcome does not rest on must say so.
	qualified = regexp.MustCompile(`^(Of the rest|As it stands|At \d+ \w+), `)
)

var doubtClaims = map[decide.DoubtKind]string{
	decide.NoResult: "no overall winner", decide.Alone: "nothing to compare it with|s1 sustains", decide.AllOverloaded: "all are overloaded",
	decide.Disturbed: "other processes (took|disturbed)", decide.WithinFloor: "within the noise floor", decide.NotRunning: "the machine explains",
	decide.TooFewRuns: "at least 4 runs", decide.OverloadByChance: `overload in \d of`, decide.ByChance: `could be chance(, among this many comparisons)? \(p`,
	decide.TooSmall: "too little to matter", decide.Overlap: "cannot tell it from", decide.NoSize: "no strategy is sustained",
	decide.OwnLock: "does not run the code", decide.Interrupted: "search for s1 was interrupted", decide.ChangesOpen: "ranking was interrupted",
	decide.NotTheScheduler: "the scheduler is not what limits",
}

// claimed returns the names in the first claim of a kind.
func claimed(claim *regexp.Regexp, text string) []string {
	if match := claim.FindStringSubmatch(text); match != nil {
		return strings.Fields(strings.NewReplacer(",", "", " and", "").Replace(strings.Join(match[1:], " ")))
	}
	return nil
}

func checkSentences(t *testing.T, r result, f Finding) {
	var exported Finding
	require.NoError(t, json.Unmarshal(f.encode(), &exported))
	assert.Equal(t, r.Outcome, exported.Outcome)
	assert.Equal(t, append([]string{}, r.Best...), exported.Best)

	assert.Equal(t, r.Leader(), strings.Join(claimed(winClaim, f.Reason), ""), f.Reason)
	assert.Equal(t, r.Outcome == decide.Winner && !r.IsShared() && r.Advice == nil, strings.Contains(f.Reason, " wins") && claimed(winClaim, f.Reason) != nil, f.Reason)
	if tied := claimed(tieClaim, f.Reason); r.Outcome == decide.Tie || tied != nil {
		assert.Equal(t, decide.Tie, r.Outcome, f.Reason)
		assert.Equal(t, r.Best, tied, f.Reason)
	}
	said := strings.Join(slices.Concat(f.Answer, f.Details), " ")
	assert.Equal(t, r.Outcome == decide.Tie, strings.Contains(said, "keep what you have"), said)
	assert.Equal(t, r.Outcome == decide.Inconclusive || len(r.Ranking.Undecided) > 0, r.Doubt.Kind != 0, "an open answer has its reason")
	assert.Regexp(t, "(?i)"+doubtClaims[r.Doubt.Kind], said)
	if r.Outcome == decide.Winner {
		assert.Equal(t, strings.Join(r.Ranking.Undecided, ""), strings.Join(claimed(openClaim, said), ""), said)
	}
	for _, sentence := range slices.Concat(f.Answer, f.Details, f.Warnings) {
		winner, tied := claimed(winClaim, sentence), claimed(tieClaim, sentence)
		switch {
		case qualified.MatchString(sentence) && len(r.Tables) > 1: // it may be of another point
		case qualified.MatchString(sentence):
			assert.Subset(t, []string{r.Ranking.First}, winner, sentence)
		default:
			assert.Subset(t, []string{r.Leader()}, winner, sentence)
			assert.True(t, tied == nil || r.Outcome == decide.Tie, sentence)
		}
	}
	if r.Sizes == nil && r.Doubt.Count > 0 && r.Outcome == decide.Inconclusive {
		assert.Contains(t, said, fmt.Sprint("--count ", r.Doubt.Count))
		assert.Contains(t, strings.Join(f.Next[0], " "), fmt.Sprint("--count ", r.Doubt.Count))
	}
}

func checkRun(t *testing.T, r result) {
	f, run := r.runFinding(), r.Samples[0]
	assert.Equal(t, decide.Inconclusive, f.Outcome)
	assert.Nil(t, claimed(winClaim, f.String()))
	for _, verdict := range []sample.Verdict{sample.Sustained, sample.Overloaded, sample.Invalid} {
		assert.Equal(t, verdict == run.Verdict, strings.Contains(f.Answer[0], "is "+string(verdict)), f.Answer[0])
	}
	assert.Equal(t, run.Late, strings.Contains(f.Answer[0], "but late"), f.Answer[0])
}

var badgePattern = regexp.MustCompile(`<span class="outcome ?(\w*)">(.*?)</span>`)

func checkBadge(t *testing.T, p page) {
	p.Sections = []section{{}} // only the heading is drawn
	var html strings.Builder
	require.NoError(t, pageTemplate.ExecuteTemplate(&html, "page.html", p))
	_, heading, _ := strings.Cut(html.String(), "<h1>")
	switch badge := badgePattern.FindStringSubmatch(heading); {
	case len(p.Strategies) == 1:
		assert.Nil(t, badge)
	case p.IsShared():
		assert.Equal(t, []string{"", "no sole winner"}, badge[1:])
	default:
		assert.Equal(t, []string{string(p.Outcome), string(p.Outcome)}, badge[1:])
	}
}

// checkSummary looks at who is green in the first table, or at the winner of each point of a sweep.
func checkSummary(t *testing.T, p page) {
	var green string
	for n, row := range p.Sections[0].Tables[0].Rows {
		if row[0].Tone == terminal.Good {
			green += row[0].Text
		}
		if len(p.Tables) < 2 {
			continue
		}
		table, winner := p.Tables[n], row[len(row)-1]
		assert.Equal(t, table.Outcome == decide.Winner, winner.Tone == terminal.Good)
		assert.Equal(t, table.Outcome == decide.Tie, winner.Text == "tie")
		assert.Equal(t, table.IsShared(), strings.HasSuffix(winner.Text, " more"))
		assert.Equal(t, table.Leader(), regexp.MustCompile(`^s\d`).FindString(winner.Text))
		for i, strategy := range table.Rows {
			assert.Equal(t, strategy.IsOverloaded(), row[1+i].Text == "overloaded")
		}
	}
	assert.Equal(t, words.When(len(p.Tables) < 2, p.Leader()), green)
}

// checkDifferences holds each cell that sets a strategy against the baseline to its own colour, and to the ranking.
func checkDifferences(t *testing.T, p page, g grid) {
	ruling, baseline := p.Ruling, p.Strategies[0]
	if len(p.Tables) > 0 {
		ruling = p.Focus().Ruling
	}
	for _, row := range g.Rows {
		for _, c := range row {
			if len(c.fields) != 2 || !strings.HasPrefix(c.fields[1].head, "answer") {
				continue
			}
			answer := decide.Answer(c.fields[1].value)
			assert.Equal(t, answer == decide.Better, c.Tone == terminal.Good)
			assert.Equal(t, answer == decide.Worse, c.Tone == terminal.Bad)
			assert.Equal(t, answer == decide.Close || answer == decide.CannotTell, c.Text == string(answer))
			if c.Head != "vs "+baseline || answer == "" || strings.HasSuffix(g.Title, "Every point of the sweep") {
				continue
			}
			ranking, other, ifBeaten := ruling.Ranking, row[0].Text, decide.Worse
			switch {
			case p.Sizes != nil && (decide.IsDisturbed(p.Searches[0]) || decide.IsDisturbed(p.searchOf(other))):
				assert.Equal(t, decide.CannotTell, answer, "a disturbed search shows nothing")
				continue
			case ranking.First == other:
				other, ifBeaten = baseline, decide.Better
			case ranking.First != baseline:
				continue // the ranking says nothing of this pair
			}
			assert.Equal(t, slices.Contains(ranking.Beaten, other), answer == ifBeaten, g.Title)
			assert.Equal(t, slices.Contains(ranking.Close, other), answer == decide.Close, g.Title)
		}
	}
}

func checkExports(t *testing.T, p page, g grid) {
	file, err := g.CSV()
	require.NoError(t, err)
	_, encoded, _ := strings.Cut(string(file.URL), ",")
	records, err := csv.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded))).ReadAll()
	require.NoError(t, err)
	lines := strings.Split(strings.NewReplacer(`\`, "", "**", "").Replace(g.Markdown()), "\n")
	for n, row := range g.Rows {
		var texts, values []string
		for _, c := range row {
			texts = append(texts, c.Text)
			for _, f := range c.fields {
				values = append(values, f.value)
			}
		}
		assert.Equal(t, "| "+strings.Join(texts, " | ")+" |", lines[4+n])
		assert.Equal(t, append(values, words.NonEmpty(p.warning())...), records[1+n])
	}
	assert.Contains(t, lines[len(lines)-2], p.warning())
}

// checkFigure holds the charts that rank to the decision's order, and to its colours.
func checkFigure(t *testing.T, p page, f figure) {
	assert.Contains(t, f.scope, p.warning())
	switch title := strings.TrimPrefix(f.Title, "Forecast: "); {
	case title == "Every run's "+p.Metric.Label() && p.Focus().Ranking.First != "":
		assert.Equal(t, p.Focus().Ranking.First, f.rows[0])
	case title == "Size sustained" && p.Outcome == decide.Winner:
		assert.True(t, strings.HasPrefix(f.rows[0], p.Leader()), f.rows)
	case title == "Size with each change":
		isGreen := func(m mark) bool { return m.fill == effectColors[folder.Gains] }
		assert.Equal(t, len(p.Advice.With(folder.Gains)) > 0, slices.ContainsFunc(f.marks, isGreen))
		assert.True(t, strings.HasPrefix(f.rows[1], p.Leader()), f.rows)
	}
}
