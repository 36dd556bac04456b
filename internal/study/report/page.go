package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/decide"
	"github.com/rmbench/rmbench/internal/study/folder"
	"github.com/rmbench/rmbench/internal/study/words"
)

// page is what page.html shows.
type page struct {
	result
	Heading  string
	Finding  Finding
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

func (s section) isEmpty() bool { return len(s.Tables)+len(s.Figures)+len(s.Details) == 0 }

// InSummary holds for the section that the page folds under the summary's table, which it repeats in more detail.
func (s section) InSummary() bool { return s.ID == "comparison" }

// Folded holds for the sections that the answer does not rest on.
func (s section) Folded() bool {
	return slices.Contains([]string{"charts", "spread", "time", "locks", "usage", "load", "costs"}, s.ID)
}

func newPage(r result) page {
	p := page{result: r, Heading: r.heading(folder.Point{}), Finding: r.finding()}
	study, tables, colors := r.Study, r.Tables, newPalette(r.Strategies)
	var whole folder.Point
	p.add(whole, "", section{ID: "summary", Tables: []grid{r.summary()}})
	switch {
	case study.Advice != nil:
		p.add(whole, "", adviceSections(study.Advice)...)
		if g := confirmations(study.Advice); len(g.Rows) > 0 { // not by add, which would call it a forecast
			g.origin, g.warnings = p.Heading, p.warning()
			p.Sections[0].Tables = append(p.Sections[0].Tables, g)
		}
	case len(tables) > 0:
		focus := r.Focus()
		p.add(whole, "", sweeps(r, focus, colors), comparison(study, tables, focus, colors))
		p.add(focus.Point, words.When(len(tables) > 1, fmt.Sprintf("Shown at %s.", pointWords(focus.Point))),
			details(study, ranked(focus, colors), decide.LateStation(focus), shifts(focus, colors), colors)...)
	default:
		subjects, late := edges(study, colors)
		p.add(whole, "", capacity(study, colors))
		p.add(whole, "Each strategy is shown at its own size, by the runs that ended its search. They explain its limit and do not rank it.",
			details(study, subjects, late, grid{}, colors)...)
	}
	p.add(whole, "", costs(study))
	p.liftPicture()
	return p
}

// liftPicture moves the chart of the summary's table up beside it.
func (p *page) liftPicture() {
	i := slices.IndexFunc(p.Sections, func(s section) bool {
		return len(s.Figures) > 0 && slices.Contains([]string{"scaling", "capacity", "spread"}, s.ID)
	})
	if i < 0 {
		return
	}
	from := &p.Sections[i]
	p.Sections[0].Figures, from.Figures = from.Figures[:1], from.Figures[1:]
	p.Sections = slices.DeleteFunc(p.Sections, section.isEmpty)
}

// Holder names the lock that late work waits for most, and who holds it. It is empty if the answer does, or if there is none.
func (p page) Holder() string {
	for _, late := range p.Finding.late {
		wait, share := decide.MostBlamedLock(late.causes())
		switch {
		case share == 0:
			continue
		case slices.Contains(p.Finding.named, wait.Cause):
			return ""
		}
		return fmt.Sprintf("%s: %s is spent %s.", late.title(), words.Percent(wait.Share), causeWords(wait, late.IsForecast()))
	}
	return ""
}

// details are the sections that look into runs. late is the station in which most of the wait is,
// and moved says how the waits differ from the baseline's.
func details(study *folder.Study, all []subject, late sample.Station, moved grid, colors palette) []section {
	all = slices.DeleteFunc(all, func(s subject) bool { return len(s.Samples) == 0 })
	strategies, headline := withoutFloor(all), study.Parameters.Metric
	if len(study.Searches) > 0 {
		headline = sample.P99Worst // what a search holds to its limit
	}
	shared := cmp.Or(decide.StationOf(headline), late)
	var sections []section
	if study.Parameters.ClosedLoop {
		sections = []section{throughput(all, headline, shared)}
	} else {
		sections = append(stations(all, shared, moved), spread(all, headline, late, shared), timelines(strategies, shared))
	}
	return append(sections, locks(strategies), usage(strategies), load(study, strategies, colors))
}

// add takes what the sections have to show, and labels each table and figure so that it can leave the page.
// scope is a sentence that says which runs they are of.
func (p *page) add(at folder.Point, scope string, sections ...section) {
	origin := p.heading(at)
	forecast := words.When(p.IsForecast(), "Forecast: ")
	labelled := func(tables []grid, note string) []grid {
		tables = slices.DeleteFunc(tables, func(g grid) bool { return len(g.Rows) == 0 })
		for i := range tables {
			g := &tables[i]
			g.Title, g.origin = forecast+g.Title, origin
			g.scope, g.warnings = words.Sentences(scope, note), p.warning()
			for _, row := range g.Rows {
				if p.IsForecast() { // CSV and a selection have no title
					row[0].Head += " (forecast)"
					row[0].fields[0].head = row[0].Head
				}
			}
		}
		return tables
	}
	for _, s := range sections {
		s.Tables, s.Details = labelled(s.Tables, s.Note), labelled(s.Details, s.Note)
		s.Figures = slices.DeleteFunc(s.Figures, figure.isEmpty)
		for i := range s.Figures {
			f := &s.Figures[i]
			f.Title, f.origin = forecast+f.Title, origin
			f.scope = words.Sentences(words.When(f.Caption == "", s.Intro), scope, s.Note, p.warning())
			f.showOverlaps()
		}
		s.Intro = words.Sentences(s.Intro, scope)
		if !s.isEmpty() {
			p.Sections = append(p.Sections, s)
		}
	}
}

// warning goes with everything that leaves the page.
func (p *page) warning() string {
	return words.When(len(p.Finding.Warnings) > 0, "Warning: "+words.Sentences(p.Finding.Warnings...))
}

// Badge does not call a strategy the winner while another may be as good.
func (p page) Badge() string {
	if p.IsShared() {
		return "no sole winner"
	}
	return string(p.Outcome)
}
