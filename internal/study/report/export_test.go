package report

import (
	"slices"

	"gonum.org/v1/plot/vg/draw"

	"github.com/rmbench/rmbench/internal/study/folder"
)

// Point is one that a chart draws, in the units of its axes.
type Point struct {
	Strategy string
	X, Y     float64
	// Shape is empty for a point of a line.
	Shape string
}

// Chart is what one figure draws.
type Chart struct {
	Caption      string
	Rows, Legend []string
	Points       []Point
	// Lines have the values of x that each unbroken line joins.
	Lines [][]float64
}

// Charts returns the page's figures by title. A point belongs to the strategy whose colour it has.
func Charts(study *folder.Study) map[string]Chart {
	colors := newPalette(study.Strategies)
	charts := map[string]Chart{}
	for _, s := range newPage(newResult(study)).Sections {
		for _, f := range s.Figures {
			chart := Chart{Caption: f.Caption, Rows: f.rows}
			for _, key := range f.legend() {
				chart.Legend = append(chart.Legend, key.label)
			}
			for _, m := range f.marks {
				var xs []float64
				for _, p := range m.points {
					xs = append(xs, p.X)
				}
				if m.line.Color != nil {
					chart.Lines = append(chart.Lines, xs)
				}
				chart.Points = slices.Concat(chart.Points, pointsOf(m, colors))
			}
			charts[f.Title] = chart
		}
	}
	return charts
}

func pointsOf(m mark, colors palette) (points []Point) {
	for strategy, s := range colors {
		shape := ""
		for name, glyph := range map[string]draw.GlyphStyle{"dot": dot.in(s.color), "cross": cross.in(s.color), "ring": ring.in(s.color), "triangle": triangle.in(s.color)} {
			if m.glyph.Color == glyph.Color && m.glyph.Shape == glyph.Shape {
				shape = name
			}
		}
		if shape != "" || m.line.Color == s.color {
			for _, p := range m.points {
				points = append(points, Point{strategy, p.X, p.Y, shape})
			}
		}
	}
	return points
}

// Heading says in a line what was run.
func Heading(study *folder.Study) string { return newResult(study).heading(folder.Point{}) }
