package report

import (
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"
)

// rowLabelWidth keeps a long name from squeezing out the chart. It goes on in further lines.
const rowLabelWidth = 150

func rowLabel(label string) string { return wrap(labelText, label, rowLabelWidth) }

var ruleLine = draw.LineStyle{Color: tint(muted, 0.4), Width: 0.5}

// chart is marks on two axes.
type chart struct {
	x, y axis
	// rows, when given, replace the y axis: the first is on top at y = 0, the next at y = 1.
	rows []string
	// rules are upright lines at these values of x.
	rules []float64
	marks []mark
}

func (c *chart) add(marks ...mark) { c.marks = append(c.marks, marks...) }

// values are those that the axes must show.
func (c chart) values() (xs, ys []float64) {
	for _, m := range c.marks {
		for _, point := range m.points {
			if !math.IsInf(point.X, 0) {
				xs = append(xs, point.X)
				ys = append(ys, point.Y)
			}
		}
	}
	return xs, ys
}

func (c chart) plot() *plot.Plot {
	p := newPlot()
	xs, ys := c.values()
	fitX, fitY := c.x.fit(&p.X, xs), c.fitY(&p.Y, ys)
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = faint, faint
	grid.Vertical.Width, grid.Horizontal.Width = 0.6, 0.6
	if len(c.rows) > 0 {
		grid.Horizontal.Color = nil
	}
	if len(c.rules) > 0 {
		grid.Vertical.Color = nil
	}
	p.Add(grid)

	var marks []mark
	for _, x := range c.rules {
		marks = append(marks, mark{points: segment(x, 0, x, math.Inf(1)), line: ruleLine})
	}
	for _, m := range append(marks, c.marks...) {
		m.points = fitted(m.points, fitX, fitY)
		m.addTo(p)
	}
	return p
}

// fitted gives the places of points on the axes.
func fitted(points plotter.XYs, fitX, fitY func(float64) float64) (placed plotter.XYs) {
	for _, p := range points {
		placed = append(placed, plotter.XY{X: fitX(p.X), Y: fitY(p.Y)})
	}
	return placed
}

func (c chart) fitY(target *plot.Axis, values []float64) func(float64) float64 {
	if len(c.rows) == 0 {
		return c.y.fit(target, values)
	}
	var ticks plot.ConstantTicks
	for i, label := range c.rows {
		ticks = append(ticks, plot.Tick{Value: float64(-i), Label: rowLabel(label)})
	}
	target.Min, target.Max = 0.5-float64(len(c.rows)), 0.5
	target.Tick.Marker = ticks
	return func(row float64) float64 { return -row }
}

func newPlot() *plot.Plot {
	p := plot.New()
	p.BackgroundColor = nil
	for _, a := range []*plot.Axis{&p.X, &p.Y} {
		a.Label.TextStyle.Font = labelText.Font
		a.Label.TextStyle.Color = ink
		a.Label.Padding = 3
		a.Tick.Label.Font, a.Tick.Label.Color = labelText.Font, ink
		a.Width = 0
		a.Tick.Width = 0
		a.Tick.Length = 0
		a.Padding = 3
	}
	return p
}
