// Command chart draws the README's picture from the results.txt files of sweeps over --nodes.
// Forecasts become lines, and measurements points. docs/results.md has the commands.
//
//	go run ./docs/chart FILE... > docs/lag-by-size.png
package main

import (
	"fmt"
	"image/color"
	"io"
	"log"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/perf/benchfmt"
	"golang.org/x/perf/benchmath"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"

	"github.com/rmbench/rmbench/core/dispatch/sample"
)

// The colours are those of Okabe and Ito, which colour-blind readers can tell apart.
var strategies = []struct {
	name   string
	color  color.RGBA
	dashes []vg.Length
}{
	{"global", color.RGBA{0xD5, 0x5E, 0x00, 0xFF}, nil},
	{"preempt-goroutine", color.RGBA{0xCC, 0x79, 0xA7, 0xFF}, []vg.Length{6, 3}},
	{"rwlock", color.RGBA{0x00, 0x72, 0xB2, 0xFF}, []vg.Length{2, 3}},
	{"lockfree", color.RGBA{0x00, 0x9E, 0x73, 0xFF}, nil},
}

// series is one figure of one strategy, forecast or measured.
type series struct {
	strategy string
	unit     sample.Unit
	forecast bool
}

// samples has the values of each series, by the number of nodes.
type samples map[series]map[int][]float64

func main() {
	all, err := read(os.Args[1:])
	if err == nil {
		err = all.write(os.Stdout)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func read(paths []string) (samples, error) {
	all, files := samples{}, benchfmt.Files{Paths: paths}
	for files.Scan() {
		result, ok := files.Result().(*benchfmt.Result)
		if !ok {
			continue
		}
		keys := map[string]string{}
		_, parts := result.Name.Parts()
		for _, part := range parts {
			key, value, _ := strings.Cut(string(part[1:]), "=")
			keys[key] = value
		}
		nodes, err := strconv.Atoi(keys["nodes"])
		if err != nil {
			return nil, fmt.Errorf("%s has no number of nodes", result.Name)
		}
		for _, value := range result.Values {
			of := series{keys["strategy"], sample.Unit(value.Unit), keys["forecast-cores"] != ""}
			if all[of] == nil {
				all[of] = map[int][]float64{}
			}
			all[of][nodes] = append(all[of][nodes], value.Value)
		}
	}
	return all, files.Err()
}

func (all samples) medians(of series) (points plotter.XYs) {
	for _, nodes := range slices.Sorted(maps.Keys(all[of])) {
		values := benchmath.NewSample(all[of][nodes], &benchmath.DefaultThresholds)
		points = append(points, plotter.XY{X: float64(nodes), Y: benchmath.AssumeNothing.Summary(values, 0.95).Center})
	}
	return points
}

func (all samples) write(w io.Writer) error {
	plot.DefaultFont = font.Font{Typeface: "Liberation", Variant: "Sans"}
	panels := []*plot.Plot{
		all.panel(sample.P99Lag, "p99 dispatcher lag"),
		all.panel(sample.P99Worst, "p99 worst-queue lag"),
	}
	addLegend(&panels[0].Legend)
	image := vgimg.NewWith(vgimg.UseWH(760, 330), vgimg.UseDPI(144))
	tiles := draw.Tiles{Rows: 1, Cols: len(panels), PadX: 24, PadTop: 8, PadBottom: 8, PadLeft: 8, PadRight: 12}
	for i, canvas := range plot.Align([][]*plot.Plot{panels}, tiles, draw.New(image))[0] {
		panels[i].Draw(canvas)
	}
	_, err := vgimg.PngCanvas{Canvas: image}.WriteTo(w)
	return err
}

var (
	overloadedGlyph = draw.GlyphStyle{Shape: draw.CrossGlyph{}, Radius: 5}
	measuredGlyph   = draw.GlyphStyle{Shape: draw.CircleGlyph{}, Radius: 3}
)

func (all samples) panel(unit sample.Unit, title string) *plot.Plot {
	p := plot.New()
	p.Title.Text = title + ": forecast over whole cycles, 2 cores"
	p.X.Label.Text = "nodes, with reservations in proportion"
	p.X.Tick.Marker = ticks([]float64{1000, 2000, 3000, 4000, 5000, 6000, 7000}, sample.Grants)
	p.Y.Scale, p.Y.Tick.Marker = plot.LogScale{}, ticks([]float64{1e-4, 1e-3, 1e-2, 1e-1, 1}, unit)
	p.Y.Min, p.Y.Max = 5e-5, 1.5
	grid := plotter.NewGrid()
	grid.Horizontal.Color, grid.Vertical.Color = color.Gray{0xE4}, color.Gray{0xE4}
	p.Add(grid)
	for _, s := range strategies {
		line, overloaded := all.medians(series{s.name, unit, true}), all.medians(series{s.name, sample.Overload, true})
		// An overloaded run's lag is no steady state, so the line ends at the first.
		if end := slices.IndexFunc(overloaded, func(at plotter.XY) bool { return at.Y >= 0.5 }); end >= 0 {
			line = line[:end+1]
			p.Add(scatter(line[end:], overloadedGlyph, s.color))
		}
		p.Add(&plotter.Line{XYs: line, LineStyle: draw.LineStyle{Color: s.color, Width: 1.6, Dashes: s.dashes}})
		p.Add(scatter(all.medians(series{s.name, unit, false}), measuredGlyph, s.color))
	}
	return p
}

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

func addLegend(legend *plot.Legend) {
	legend.Top, legend.Left, legend.XOffs = true, true, 6
	legend.TextStyle.Font.Size = 10
	for _, s := range strategies {
		legend.Add(s.name, &plotter.Line{LineStyle: draw.LineStyle{Color: s.color, Width: 1.6, Dashes: s.dashes}})
	}
	legend.Add("measured", scatter(nil, measuredGlyph, color.Black))
	legend.Add("overloaded from here", scatter(nil, overloadedGlyph, color.Black))
}
