// Command chart draws the pictures of the docs from files of benchmark lines. Each picture's page has the commands.
//
//	go run ./docs/chart strategies FILE... > docs/lag-by-size.png
//	go run ./docs/chart hadoop FILE... > bench/yarnprobe/lag.png
package main

import (
	"image/color"
	"io"
	"log"
	"os"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"

	"github.com/rmbench/rmbench/core/dispatch/sample"
)

// A picture is rows of panels.
var pictures = map[string]func(samples) [][]*plot.Plot{"strategies": strategiesPicture, "hadoop": hadoopPicture}

// The colours are those of Okabe and Ito, which colour-blind readers can tell apart.
var (
	vermilion = color.RGBA{0xD5, 0x5E, 0x00, 0xFF}
	purple    = color.RGBA{0xCC, 0x79, 0xA7, 0xFF}
	blue      = color.RGBA{0x00, 0x72, 0xB2, 0xFF}
	green     = color.RGBA{0x00, 0x9E, 0x73, 0xFF}
)

func main() {
	if len(os.Args) < 3 || pictures[os.Args[1]] == nil {
		log.Fatal("usage: chart strategies|hadoop FILE...")
	}
	plot.DefaultFont = font.Font{Typeface: "Liberation", Variant: "Sans"}
	all, err := read(os.Args[2:])
	if err == nil {
		err = write(os.Stdout, pictures[os.Args[1]](all))
	}
	if err != nil {
		log.Fatal(err)
	}
}

func write(w io.Writer, panels [][]*plot.Plot) error {
	image := vgimg.NewWith(vgimg.UseWH(760, vg.Length(300*len(panels))), vgimg.UseDPI(144))
	tiles := draw.Tiles{Rows: len(panels), Cols: len(panels[0]), PadX: 24, PadY: 16, PadTop: 8, PadBottom: 8, PadLeft: 8, PadRight: 12}
	for row, canvases := range plot.Align(panels, tiles, draw.New(image)) {
		for column, canvas := range canvases {
			panels[row][column].Draw(canvas)
		}
	}
	_, err := vgimg.PngCanvas{Canvas: image}.WriteTo(w)
	return err
}

// newPanel has lag from least to most against nodes.
func newPanel(title string, least, most float64) *plot.Plot {
	p := plot.New()
	p.Title.Text = title
	p.X.Label.Text = "nodes, with the load in proportion"
	p.X.Tick.Marker = ticks([]float64{1000, 2000, 3000, 4000, 5000, 6000, 7000}, sample.Grants)
	p.Y.Scale, p.Y.Tick.Marker = plot.LogScale{}, ticks([]float64{1e-4, 1e-3, 1e-2, 1e-1, 1}, sample.P99Lag)
	p.Y.Min, p.Y.Max = least, most
	grid := plotter.NewGrid()
	grid.Horizontal.Color, grid.Vertical.Color = color.Gray{0xE4}, color.Gray{0xE4}
	p.Add(grid)
	p.Legend.Top, p.Legend.Left, p.Legend.XOffs = true, true, 6
	p.Legend.TextStyle.Font.Size = 10
	return p
}

// curve is how one strategy is drawn.
type curve struct {
	strategy string
	color    color.Color
	dashes   []vg.Length
}

func (c curve) line(points plotter.XYs) *plotter.Line {
	return &plotter.Line{XYs: points, LineStyle: draw.LineStyle{Color: c.color, Width: 1.6, Dashes: c.dashes}}
}

var measuredGlyph = draw.GlyphStyle{Shape: draw.CircleGlyph{}, Radius: 3}

func scatter(points plotter.XYs, glyph draw.GlyphStyle, c color.Color) *plotter.Scatter {
	glyph.Color = c
	return &plotter.Scatter{XYs: points, GlyphStyle: glyph}
}

func ticks(values []float64, unit sample.Unit) (all plot.ConstantTicks) {
	for _, value := range values {
		all = append(all, plot.Tick{Value: value, Label: unit.Format(value)})
	}
	return all
}
