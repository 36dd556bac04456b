package report

import (
	"html"
	"html/template"
	"image/color"
	"strings"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/rmbench/rmbench/internal/study/words"
)

// figure is a chart with the sentence that says how to read it.
type figure struct {
	Title, Caption string
	// origin says which study the figure is of, for a reader who has the figure without the page.
	origin string
	// scope is what the page says above the figure, and it would mislead without.
	scope  string
	legend legend
	chart  drawing
}

// SVG is the chart and its legend. The page has the title and the caption as text.
func (f figure) SVG() (template.HTML, error) {
	canvas := vgsvg.New(f.chart.width, f.chart.height+f.legend.height(f.chart.width-2*legendInset))
	if err := f.draw(draw.New(canvas)); err != nil {
		return "", err
	}
	svg, err := f.element(canvas)
	return template.HTML(svg), err // vgsvg escapes all text
}

// Download is the figure as a file that can stand alone: with its title, origin and caption, on white.
func (f figure) Download() (download, error) {
	const margin = 12
	width := max(f.chart.width, chartWidth)
	type paragraph struct {
		style text.Style
		lines string
	}
	var heading []paragraph
	height := f.chart.height + f.legend.height(width-2*legendInset) + 2*margin
	for _, p := range []paragraph{{titleText, f.Title}, {labelText, f.origin}, {noteText, words.Sentences(f.Caption, f.scope)}} {
		p.lines = wrap(p.style, p.lines, width)
		heading = append(heading, p)
		height = height + p.style.Height(p.lines) + paragraphGap
	}

	canvas := vgsvg.New(width+2*margin, height)
	c := draw.New(canvas)
	c.SetColor(color.White)
	c.Fill(c.Path())
	c = draw.Crop(c, margin, -margin, margin, -margin)
	for _, p := range heading {
		c.FillText(p.style, vg.Point{X: c.Min.X, Y: c.Max.Y}, p.lines)
		c.Max.Y -= p.style.Height(p.lines) + paragraphGap
	}
	if err := f.draw(c); err != nil {
		return download{}, err
	}
	svg, err := f.element(canvas)
	return newDownload(f.Title, "svg", "image/svg+xml", svg), err
}

const legendInset, paragraphGap = 4, 4

func (f figure) draw(c draw.Canvas) error {
	below := c.Size().Y - f.chart.height
	f.legend.draw(draw.Crop(c, legendInset, -legendInset, 0, -f.chart.height-1))
	return f.chart.draw(draw.Crop(c, 0, 0, below, 0))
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
	return printable(`<svg role="img" aria-label="` + html.EscapeString(f.Title) + `"` + attributes + ">" + svgFonts + content), nil
}

// printable replaces the control characters that XML forbids, which a user's name may have.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if r < ' ' && r != '\n' && r != '\t' {
			return ' '
		}
		return r
	}, s)
}
