package report

import (
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"

	"github.com/rmbench/rmbench/internal/study/words"
)

// showOverlaps keeps equal figures from hiding each other: a strategy's line is drawn wider
// for each that lies on top of it, and the caption names them.
func (f *figure) showOverlaps() {
	if !slices.ContainsFunc(f.marks, func(m mark) bool { return m.owner != "" }) {
		return
	}
	place := f.placer()
	var overlaps []string
	var named [][]string
	for i, below := range f.marks {
		var above []string
		for _, m := range f.marks[i+1:] {
			if below.owner != "" && m.owner != "" && overlap(place(below.points), place(m.points)) {
				above = append(above, m.owner)
			}
		}
		if len(above) == 0 {
			continue
		}
		f.widen(i, vg.Length(len(above)))
		names := append([]string{below.owner}, above...)
		endsAlike := func(earlier []string) bool { return slices.Equal(earlier[max(len(earlier)-len(names), 0):], names) }
		if !slices.ContainsFunc(named, endsAlike) {
			named, overlaps = append(named, names), append(overlaps, words.List(names))
		}
	}
	f.Caption = words.Sentences(f.Caption, words.When(len(overlaps) > 0, "Where lines overlap, the one beneath is drawn wider: "+strings.Join(overlaps, "; ")+"."))
}

// widen makes a line and the points in its colour show from under so many others.
func (c chart) widen(line int, others vg.Length) {
	c.marks[line].line.Width += 2 * others
	for i, m := range c.marks {
		if m.glyph.Color == c.marks[line].line.Color {
			c.marks[i].glyph.Radius += 1.2 * others
		}
	}
}

// placer returns a function that gives the places of points as shares of the chart's width and height.
func (c chart) placer() func(plotter.XYs) plotter.XYs {
	var x, y plot.Axis
	xs, ys := c.values()
	fitX, fitY := c.x.fit(&x, xs), c.y.fit(&y, ys)
	across := func(value float64) float64 { return fitX(value) / (x.Max - x.Min) }
	up := func(value float64) float64 { return fitY(value) / (y.Max - y.Min) }
	return func(points plotter.XYs) plotter.XYs { return fitted(points, across, up) }
}

// overlap reports whether two lines are within a line's width of each other for a tenth of the chart.
func overlap(a, b plotter.XYs) bool {
	const steps, lineWidth = 100, 0.012
	if len(a) == 0 {
		return false
	}
	near := 0
	for step := range steps + 1 {
		x := a[0].X + float64(step)/steps
		if math.Abs(heightAt(a, x)-heightAt(b, x)) < lineWidth {
			near++
		}
	}
	return near >= steps/10
}

// heightAt is NaN beyond the line's ends.
func heightAt(line plotter.XYs, x float64) float64 {
	for i := 1; i < len(line); i++ {
		if from, to := line[i-1], line[i]; from.X <= x && x < to.X {
			return from.Y + (to.Y-from.Y)*(x-from.X)/(to.X-from.X)
		}
	}
	return math.NaN()
}
