package report

import (
	"image/color"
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
