package report

import (
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// The sizes of charts, in points. The page scales them to their columns.
const (
	chartWidth, chartHeight = 400, 195
	smallWidth, smallHeight = 230, 180
	axisHeight              = 40
	// rowLabelWidth keeps a long name from squeezing out the chart. It goes on in further lines.
	rowLabelWidth = 150
)

// drawing is one chart, or several stacked with their edges in line.
type drawing struct {
	width, height vg.Length
	charts        []chart
}

// byRow sizes a chart to its rows and their labels.
func byRow(c chart, rowHeight vg.Length) drawing {
	for _, label := range c.rows {
		rowHeight = max(rowHeight, labelText.Height(rowLabel(label))+4)
	}
	return drawing{chartWidth, axisHeight + rowHeight*vg.Length(len(c.rows)), []chart{c}}
}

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

func (d drawing) draw(canvas draw.Canvas) error {
	var plots [][]*plot.Plot
	for _, c := range d.charts {
		p, err := c.plot()
		if err != nil {
			return err
		}
		plots = append(plots, []*plot.Plot{p})
	}
	tiles := draw.Tiles{Rows: len(plots), Cols: 1, PadTop: 3, PadRight: 6, PadBottom: 2, PadLeft: 3, PadY: 6}
	for i, row := range plot.Align(plots, tiles, canvas) {
		plots[i][0].Draw(row[0])
	}
	return nil
}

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

func (c chart) plot() (*plot.Plot, error) {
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
		m.points = slices.Clone(m.points)
		for i, point := range m.points {
			m.points[i] = plotter.XY{X: fitX(point.X), Y: fitY(point.Y)}
		}
		if err := m.addTo(p); err != nil {
			return nil, err
		}
	}
	return p, nil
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
	sans := labelText.Font
	for _, a := range []*plot.Axis{&p.X, &p.Y} {
		a.Label.TextStyle.Font = sans
		a.Label.TextStyle.Color = ink
		a.Label.Padding = 3
		a.Tick.Label.Font, a.Tick.Label.Color = sans, ink
		a.Width = 0
		a.Tick.Width = 0
		a.Tick.Length = 0
		a.Padding = 3
	}
	return p
}
