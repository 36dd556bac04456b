package report

import (
	"fmt"
	"html"
	"image/color"
	"regexp"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"

	"github.com/rmbench/rmbench/internal/study/words"
)

// The lettering of charts.
var (
	labelText = lettering(9, ink)
	noteText  = lettering(8, rgb(0x5B6470))
	titleText = lettering(12, ink)
)

func lettering(size vg.Length, c color.Color) text.Style {
	return text.Style{
		Font:  font.Font{Typeface: "Liberation", Variant: "Sans", Size: size},
		Color: c, YAlign: text.YTop, Handler: plot.DefaultTextHandler,
	}
}

// wrap breaks a text into lines of at most a width.
func wrap(style text.Style, long string, width vg.Length) string {
	return strings.Join(words.Wrap(long, func(line string) bool { return style.Width(line) <= width }), "\n")
}

// svgLine matches a line of text as vgsvg writes it, with its size and its content.
var svgLine = regexp.MustCompile(`<text [^>]*font-size:([\d.]+)px[^>]*>([^<]*)`)

// withTextLengths holds each line to the width that it was laid out with, whichever font the reader has.
func withTextLengths(svg string) string {
	return svgLine.ReplaceAllStringFunc(svg, func(line string) string {
		parts := svgLine.FindStringSubmatch(line)
		size, _ := strconv.ParseFloat(parts[1], 64) // vgsvg printed it
		width := lettering(vg.Length(size), ink).Width(html.UnescapeString(parts[2]))
		return fmt.Sprintf(`<text textLength="%.1f" lengthAdjust="spacingAndGlyphs"%s`, width, strings.TrimPrefix(line, "<text"))
	})
}
