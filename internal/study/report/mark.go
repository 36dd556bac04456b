package report

import (
	"image/color"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// mark is a line, a set of points or a filled shape. It is drawn with each of the three that is set.
type mark struct {
	points plotter.XYs
	line   draw.LineStyle
	glyph  draw.GlyphStyle
	fill   color.Color
	// owner names the strategy of a line that another could hide.
	owner string
}

// shape is that of a point.
type shape int

const (
	dot shape = iota
	cross
	ring
	triangle
	upright
)

func (s shape) in(c color.Color) draw.GlyphStyle {
	radii := [...]vg.Length{dot: 2.5, cross: 3.5, ring: 3, triangle: 3, upright: 4}
	return draw.GlyphStyle{Color: c, Radius: radii[s], Shape: s}
}

// DrawGlyph makes a cross and a ring stand out on a line of their own colour, where the library's hairline shapes do not.
func (s shape) DrawGlyph(c *draw.Canvas, look draw.GlyphStyle, at vg.Point) {
	switch r := look.Radius; s {
	case dot:
		draw.CircleGlyph{}.DrawGlyph(c, look, at)
	case triangle:
		draw.PyramidGlyph{}.DrawGlyph(c, look, at)
	case cross:
		bold := draw.LineStyle{Color: look.Color, Width: 1.8}
		c.StrokeLine2(bold, at.X-r, at.Y-r, at.X+r, at.Y+r)
		c.StrokeLine2(bold, at.X-r, at.Y+r, at.X+r, at.Y-r)
	case ring:
		c.DrawGlyphNoClip(draw.GlyphStyle{Color: look.Color, Radius: r + 0.5, Shape: dot}, at)
		c.DrawGlyphNoClip(draw.GlyphStyle{Color: color.White, Radius: r - 1, Shape: dot}, at)
	case upright:
		c.StrokeLine2(draw.LineStyle{Color: look.Color, Width: 0.75}, at.X, at.Y-r, at.X, at.Y+r)
	}
}

func segment(x0, y0, x1, y1 float64) plotter.XYs { return plotter.XYs{{X: x0, Y: y0}, {X: x1, Y: y1}} }

// stagger spreads n things over a part of a row's height, so that equal values do not hide each other.
func stagger(row, i, n int, height float64) float64 {
	return float64(row) + height*((float64(i)+0.5)/float64(n)-0.5)
}

// bar is a stretch of a row, outlined in a colour and filled with a tint of it.
func bar(row int, left, right float64, c color.RGBA, strength float64) mark {
	top, bottom := float64(row)-0.33, float64(row)+0.33
	return mark{
		points: append(segment(left, top, right, top), segment(right, bottom, left, bottom)...),
		fill:   tint(c, strength), line: draw.LineStyle{Color: c, Width: 0.5},
	}
}

func (m mark) addTo(p *plot.Plot) {
	switch {
	case m.fill != nil:
		p.Add(&plotter.Polygon{XYs: []plotter.XYs{m.points}, Color: m.fill, LineStyle: m.line})
	case m.line.Color != nil:
		p.Add(&plotter.Line{XYs: m.points, LineStyle: m.line})
	}
	if m.glyph.Shape != nil {
		p.Add(&plotter.Scatter{XYs: m.points, GlyphStyle: m.glyph})
	}
}

// stem is a point with a line to it from the axis' low end. The line is no data, so it does not stretch the axis.
func stem(x, y float64, s style, glyph draw.GlyphStyle) []mark {
	return []mark{{points: segment(math.Inf(-1), y, x, y), line: s.line()}, point(x, y, glyph)}
}

// stemsHeight is that of a row with so many stems.
func stemsHeight(n int) vg.Length { return vg.Length(9 + 6*n) }

func point(x, y float64, glyph draw.GlyphStyle) mark {
	return mark{points: plotter.XYs{{X: x, Y: y}}, glyph: glyph}
}

func (m *mark) extend(x, y float64) { m.points = append(m.points, plotter.XY{X: x, Y: y}) }
