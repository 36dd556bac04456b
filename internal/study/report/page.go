package report

import (
	"cmp"
	"fmt"

	"al.essio.dev/pkg/shellescape"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/results"
	"github.com/rmbench/rmbench/internal/study/words"
)

// page is what page.html shows.
type page struct {
	*results.Study
	Heading  string
	Finding  results.Finding
	Sections []section
	Flames   []flameSet
}

// section is a heading over charts and tables. An empty one is not shown.
type section struct {
	ID, Title, Intro string
	// Note is a fact without which the section would mislead.
	Note string
	// Tables come before the figures, and Details after.
	Tables, Details []grid
	Figures         []figure
	// Small lays out many figures of one kind, with the Intro as the caption of all.
	Small bool
}

func newPage(study *results.Study) page {
	p := page{Study: study, Heading: study.Heading(results.Point{}), Finding: study.Finding()}
	colors, tables := newPalette(study.Strategies), study.Tables()
	p.add(results.Point{}, "", section{ID: "summary", Tables: []grid{summary(study, p.Finding)}})
	switch {
	case study.Advice != nil:
		p.add(results.Point{}, "", adviceSections(study.Advice)...)
		for _, g := range confirmations(study.Advice).unlessEmpty() { // not by add, which would call it a forecast
			g.origin = p.Heading
			p.Sections[0].Tables = append(p.Sections[0].Tables, g)
		}
	case len(tables) > 0:
		focus := fullest(tables)
		p.add(results.Point{}, "", sweeps(study, tables, focus, colors), comparison(study, tables, focus, colors))
		p.add(focus.Point, words.When(len(tables) > 1, fmt.Sprintf("Shown at %s.", focus.Point.InWords())),
			details(study, withSamples(ranked(focus, colors)), results.LateQueue(focus), shifts(focus, colors), colors)...)
	default:
		subjects := edges(study, colors)
		p.add(results.Point{}, "", capacity(study, colors))
		p.add(results.Point{}, "Each strategy is shown at its own size, by the runs that ended its search. They explain its limit and do not rank it.",
			details(study, subjects, results.CommonQueue(rowsOf(subjects)), nil, colors)...)
	}
	p.add(results.Point{}, "", costs(study))
	return p
}

// Next has the finding's commands as a shell takes them.
func (p page) Next() (lines []string) {
	for _, args := range p.Finding.Next {
		lines = append(lines, "rmbench "+shellescape.QuoteCommand(args))
	}
	return lines
}

// details are the sections that look into runs. late is the queue in which most of the wait is,
// and moved says how the waits differ from the baseline's.
func details(study *results.Study, all []subject, late sample.Queue, moved []grid, colors palette) []section {
	strategies, headline := withoutFloor(all), study.Parameters.Headline()
	if len(study.Searches) > 0 {
		headline = sample.P99Worst // what a search holds to its limit
	}
	shared := cmp.Or(results.QueueOf(headline), late)
	var sections []section
	if study.Parameters.ClosedLoop {
		sections = []section{throughput(all, headline, shared)}
	} else {
		sections = []section{queues(all, shared, moved), spread(all, headline, late, shared), timelines(strategies, shared)}
	}
	return append(sections, locks(strategies), usage(strategies), load(study, strategies, colors))
}

// add takes the sections that have something to show, and labels each table and figure so that it can leave the page.
// scope is a sentence that says which runs they are of.
func (p *page) add(at results.Point, scope string, sections ...section) {
	origin := p.Study.Heading(at)
	forecast := words.When(p.IsForecast(), "Forecast: ")
	for _, s := range sections {
		if len(s.Tables)+len(s.Figures)+len(s.Details) == 0 {
			continue
		}
		for i := range s.Figures {
			f := &s.Figures[i]
			f.Title, f.origin = forecast+f.Title, origin
			f.scope = words.Sentences(words.When(f.Caption == "", s.Intro), scope, s.Note)
		}
		for _, tables := range [][]grid{s.Tables, s.Details} {
			for i := range tables {
				g := &tables[i]
				g.Title, g.origin = forecast+g.Title, origin
				g.scope = words.Sentences(scope, s.Note)
				if p.IsForecast() { // CSV and a selection have no title
					g.Columns[0] = column{Head: g.Columns[0].Head + " (forecast)", Kind: g.Columns[0].Kind}
				}
			}
		}
		s.Intro = words.Sentences(s.Intro, scope)
		p.Sections = append(p.Sections, s)
	}
}

// fullest returns the last of the points at which the most strategies have a result.
func fullest(tables []results.Table) results.Table {
	best := tables[0]
	for _, table := range tables {
		if len(table.Ranked()) >= len(best.Ranked()) {
			best = table
		}
	}
	return best
}
