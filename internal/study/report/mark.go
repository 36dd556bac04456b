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

func dot(c color.Color) draw.GlyphStyle {
	return draw.GlyphStyle{Color: c, Radius: 2.5, Shape: draw.CircleGlyph{}}
}

func cross(c color.Color) draw.GlyphStyle {
	return draw.GlyphStyle{Color: c, Radius: 3.5, Shape: boldCross{}}
}

func ring(c color.Color) draw.GlyphStyle {
	return draw.GlyphStyle{Color: c, Radius: 3, Shape: boldRing{}}
}

func upright(c color.Color) draw.GlyphStyle {
	return draw.GlyphStyle{Color: c, Radius: 4, Shape: uprightLine{}}
}

type uprightLine struct{}

func (uprightLine) DrawGlyph(c *draw.Canvas, s draw.GlyphStyle, at vg.Point) {
	c.StrokeLine2(draw.LineStyle{Color: s.Color, Width: 0.75}, at.X, at.Y-s.Radius, at.X, at.Y+s.Radius)
}

// boldCross and boldRing stand out on a line of their own colour, where the library's hairline shapes do not.
type (
	boldCross struct{}
	boldRing  struct{}
)

func (boldCross) DrawGlyph(c *draw.Canvas, s draw.GlyphStyle, at vg.Point) {
	line := draw.LineStyle{Color: s.Color, Width: 1.8}
	c.StrokeLine2(line, at.X-s.Radius, at.Y-s.Radius, at.X+s.Radius, at.Y+s.Radius)
	c.StrokeLine2(line, at.X-s.Radius, at.Y+s.Radius, at.X+s.Radius, at.Y-s.Radius)
}

func (boldRing) DrawGlyph(c *draw.Canvas, s draw.GlyphStyle, at vg.Point) {
	c.DrawGlyphNoClip(draw.GlyphStyle{Color: s.Color, Radius: s.Radius + 0.5, Shape: draw.CircleGlyph{}}, at)
	c.DrawGlyphNoClip(draw.GlyphStyle{Color: color.White, Radius: s.Radius - 1, Shape: draw.CircleGlyph{}}, at)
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

func (m mark) addTo(p *plot.Plot) error {
	if len(m.points) == 0 {
		return nil
	}
	if m.fill != nil {
		shape, err := plotter.NewPolygon(m.points)
		if err != nil {
			return err
		}
		shape.Color, shape.LineStyle = m.fill, m.line
		p.Add(shape)
		return nil
	}
	line, points, err := plotter.NewLinePoints(m.points)
	if err != nil {
		return err
	}
	line.LineStyle, points.GlyphStyle = m.line, m.glyph
	if m.line.Color != nil {
		p.Add(line)
	}
	if m.glyph.Shape != nil {
		p.Add(points)
	}
	return nil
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

func triangle(c color.Color) draw.GlyphStyle {
	return draw.GlyphStyle{Color: c, Radius: 3, Shape: draw.PyramidGlyph{}}
}
