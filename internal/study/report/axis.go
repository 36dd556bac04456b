package report

import (
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot"

	"github.com/rmbench/rmbench/core/dispatch/sample"
)

// axis is what one side of a chart measures.
type axis struct {
	label  string
	format func(float64) string
	// logFrom, when positive, makes the axis logarithmic. Smaller values, zero among them, are drawn at its low end.
	logFrom float64
	// ticks, when given, are the only labelled values, in rising order. They also fix the range.
	ticks []float64
	// include is shown whatever the data, so that charts side by side share a scale.
	include []float64
}

// maxDecadeLabels keeps the labels of a logarithmic axis apart on the smallest chart.
const maxDecadeLabels = 5

// fit sets up target to show values. It returns a function that gives a value's place on it.
func (a axis) fit(target *plot.Axis, values []float64) func(float64) float64 {
	values = slices.Concat(values, a.include)
	target.Label.Text = a.label
	var ticks []plot.Tick
	switch {
	case len(a.ticks) > 0:
		target.Min, target.Max = slices.Min(a.ticks), slices.Max(a.ticks)
		if target.Min == target.Max {
			target.Min, target.Max = target.Min/2, target.Max*2
		}
		ticks = a.given()
	case a.logFrom > 0:
		ticks = a.decades(values)
		target.Min, target.Max = ticks[0].Value, ticks[len(ticks)-1].Value
	default:
		ticks = a.steps(values)
		target.Min = 0
		target.Max = max(slices.Max(append(values, 0)), ticks[1].Value)
		ticks = slices.DeleteFunc(ticks, func(t plot.Tick) bool { return t.Value > target.Max*1.0001 })
	}
	low, high := target.Min, target.Max
	place := func(value float64) float64 { return a.scaled(min(max(value, low), high)) }
	for i := range ticks {
		ticks[i].Value = place(ticks[i].Value)
	}
	target.Min = place(low)
	target.Max = place(high)
	target.Tick.Marker = plot.ConstantTicks(ticks)
	return place
}

// scaled is used in place of plot.LogScale, which leaves a gap above the chart as tall as half its label.
func (a axis) scaled(value float64) float64 {
	if a.logFrom > 0 {
		return math.Log10(value)
	}
	return value
}

// given labels the given ticks, from the last down, but for one that would run into the label above it.
func (a axis) given() []plot.Tick {
	const labelWidth = 0.09 // of the axis
	room := labelWidth * (a.scaled(slices.Max(a.ticks)) - a.scaled(slices.Min(a.ticks)))
	var ticks []plot.Tick
	above := math.Inf(1)
	for _, value := range slices.Backward(a.ticks) {
		tick := plot.Tick{Value: value}
		if above-a.scaled(value) >= room {
			tick.Label, above = a.format(value), a.scaled(value)
		}
		ticks = append(ticks, tick)
	}
	return ticks
}

// decades returns ticks at two or more powers of ten that span values.
func (a axis) decades(values []float64) []plot.Tick {
	if len(values) == 0 {
		values = []float64{a.logFrom}
	}
	const slack = 1e-9 // Log10 of a power of ten is not always whole
	low := int(math.Floor(math.Log10(max(slices.Min(values), a.logFrom)) + slack))
	high := max(low+1, int(math.Ceil(math.Log10(max(slices.Max(values), a.logFrom))-slack)))
	stride := (high-low)/maxDecadeLabels + 1
	var ticks []plot.Tick
	for power := low; power <= high; power++ {
		tick := plot.Tick{Value: math.Pow10(power)}
		if (high-power)%stride == 0 {
			tick.Label = a.format(tick.Value)
		}
		ticks = append(ticks, tick)
		if power == low && high == low+1 { // two labels alone give nothing to read a value against
			ticks = append(ticks, plot.Tick{Value: 3 * tick.Value, Label: a.format(3 * tick.Value)})
		}
	}
	if slices.Min(values) < a.logFrom && ticks[0].Label != "" {
		ticks[0].Label = "≤ " + ticks[0].Label
	}
	return ticks
}

// steps returns two or more round values from zero.
func (a axis) steps(values []float64) []plot.Tick {
	high := slices.Max(append(values, 0))
	if high == 0 {
		high = 1
	}
	ticks := slices.DeleteFunc(plot.DefaultTicks{}.Ticks(0, high), plot.Tick.IsMinor)
	for i := range ticks {
		ticks[i].Label = a.format(ticks[i].Value)
	}
	return ticks
}

// The low ends of logarithmic axes.
const (
	leastTime  = 1e-7
	leastCount = 1
)

// metricAxis is logarithmic for times, which differ between strategies by powers of ten, and starts at zero otherwise.
func metricAxis(unit sample.Unit) axis {
	a := axis{label: unit.Label(), format: unit.Format}
	if strings.Contains(string(unit), "-sec") {
		a.label, a.logFrom = a.label+" (log scale)", leastTime
	}
	return a
}

func clockAxis(label string) axis {
	return axis{label: label, format: func(seconds float64) string { return number(seconds) + " s" }}
}

func timeAxis(label string) axis {
	return axis{label: label, format: sample.Seconds, logFrom: leastTime}
}
