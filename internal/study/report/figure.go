package report

import (
	"html"
	"html/template"
	"image/color"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/rmbench/rmbench/internal/study/words"
)

// The sizes of figures, in points. The page scales them to their columns.
const (
	chartWidth, chartHeight = 400, 195
	smallWidth, smallHeight = 230, 180
	axisHeight              = 40
)

const legendInset, paragraphGap = 4, 4

// figure is a chart with the sentence that says how to read it. One with nothing to draw is not shown.
type figure struct {
	Title, Caption string
	// origin says which study the figure is of, for a reader who has the figure without the page.
	origin string
	// scope is what the page says above the figure, and it would mislead without.
	scope string
	chart
	// below is a second chart, with its edges in line with the first's.
	below *chart
	// The legend has the strategies, and then what the other marks mean.
	strategies, meanings legend
	// rowHeight is for a chart of rows, and smallHeight makes any other a small one.
	rowHeight, smallHeight vg.Length
}

// isEmpty does not hold for a timeline in which nothing was due.
func (f figure) isEmpty() bool { return len(f.marks) == 0 && f.below == nil }

func (f figure) legend() legend { return slices.Concat(f.strategies, f.meanings) }

// size is that of the charts, without the legend.
func (f figure) size() (width, height vg.Length) {
	switch {
	case f.smallHeight > 0:
		return smallWidth, f.smallHeight
	case len(f.rows) == 0:
		return chartWidth, chartHeight
	}
	for _, label := range f.rows {
		f.rowHeight = max(f.rowHeight, labelText.Height(rowLabel(label))+4)
	}
	return chartWidth, axisHeight + f.rowHeight*vg.Length(len(f.rows))
}

// verdict is the glyph of a run, or of a strategy's runs. The unusual ones go into the legend.
func (f *figure) verdict(c color.Color, overloaded, late bool) draw.GlyphStyle {
	switch {
	case overloaded:
		return f.glyph(cross, c, "overloaded")
	case late:
		return f.glyph(ring, c, "sustained, but late")
	}
	return dot.in(c)
}

// glyph puts the meaning of a shape into the legend.
func (f *figure) glyph(s shape, c color.Color, meaning string) draw.GlyphStyle {
	f.meanings.add(meaning, mark{glyph: s.in(ink)})
	return s.in(c)
}

// SVG is the chart and its legend. The page has the title and the caption as text.
func (f figure) SVG() (template.HTML, error) {
	width, height := f.size()
	canvas := vgsvg.New(width, height+f.legend().height(width-2*legendInset))
	f.draw(draw.New(canvas))
	svg, err := f.element(canvas)
	return template.HTML(svg), err // vgsvg escapes all text
}

// Download is the figure as a file that can stand alone: with its title, origin and caption, on white.
func (f figure) Download() (download, error) {
	const margin = 12
	heading := []struct {
		style text.Style
		lines string
	}{{titleText, f.Title}, {labelText, f.origin}, {noteText, words.Sentences(f.Caption, f.scope)}}
	_, height := f.size()
	height = height + f.legend().height(chartWidth-2*legendInset) + 2*margin
	for i, p := range heading {
		heading[i].lines = wrap(p.style, p.lines, chartWidth)
		height = height + p.style.Height(heading[i].lines) + paragraphGap
	}
	canvas := vgsvg.New(chartWidth+2*margin, height)
	c := draw.New(canvas)
	c.SetColor(color.White)
	c.Fill(c.Path())
	c = draw.Crop(c, margin, -margin, margin, -margin)
	for _, p := range heading {
		c.FillText(p.style, vg.Point{X: c.Min.X, Y: c.Max.Y}, p.lines)
		c.Max.Y -= p.style.Height(p.lines) + paragraphGap
	}
	f.draw(c)
	svg, err := f.element(canvas)
	return newDownload(f.Title, "svg", "image/svg+xml", svg), err
}

func (f figure) draw(c draw.Canvas) {
	_, height := f.size()
	f.legend().draw(draw.Crop(c, legendInset, -legendInset, 0, -height-1))
	plots := [][]*plot.Plot{{f.plot()}}
	if f.below != nil {
		plots = append(plots, []*plot.Plot{f.below.plot()})
	}
	tiles := draw.Tiles{Rows: len(plots), Cols: 1, PadTop: 3, PadRight: 6, PadBottom: 2, PadLeft: 3, PadY: 6}
	for i, row := range plot.Align(plots, tiles, draw.Crop(c, 0, 0, c.Size().Y-height, 0)) {
		plots[i][0].Draw(row[0])
	}
}

// svgFonts names the fonts that have the widths with which the text was laid out.
const svgFonts = `<style>text { font-family: "Liberation Sans", Arial, Helvetica, sans-serif !important; text-rendering: geometricPrecision }</style>`

// element writes the canvas without an XML prologue, and with a name for screen readers.
func (f figure) element(canvas *vgsvg.Canvas) (string, error) {
	var document strings.Builder
	if _, err := canvas.WriteTo(&document); err != nil {
		return "", err
	}
	_, svg, _ := strings.Cut(document.String(), "<svg")
	attributes, content, _ := strings.Cut(svg, ">")
	return words.Printable(`<svg role="img" aria-label="` + html.EscapeString(f.Title) + `"` + attributes + ">" + svgFonts + withTextLengths(content)), nil
}
