package report

import (
	"fmt"
	"image/color"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/rmbench/rmbench/core/dispatch/sample"
)

// style is how one strategy looks everywhere on the page.
type style struct {
	Name string
	// Stroke is a class of page.css, and a key of dashes.
	Stroke string
	color  color.RGBA
	// strategy and size are the parts of a Name that gives the size at which a search ended. Else they are zero.
	strategy string
	size     int
}

var dashes = map[string][]vg.Length{"dashed": {5, 3}, "dotted": {1.5, 2.5}}

// The built-in colours are Okabe and Ito's, and the others Paul Tol's. Each set stays
// apart for colour-blind readers; a broken line tells the second from the first.
var (
	builtInColors = map[string]uint32{
		"global": 0xD55E00, "global-queued": 0xE69F00, "preempt-goroutine": 0xCC79A7,
		"rwlock": 0x0072B2, "lockfree": 0x009E73, "snapshots": 0x56B4E9,
	}
	otherColors  = []uint32{0x332288, 0x999933, 0x882255, 0x44AA99, 0xAA4499}
	otherStrokes = []string{"dashed", "dotted"}

	ink   = rgb(0x30363D)
	muted = rgb(0x7A828C)
	faint = rgb(0xE4E7EB)
)

// palette holds the style of each of a study's strategies.
type palette map[string]style

func newPalette(strategies []string) palette {
	p := palette{sample.NoScheduler: {Name: "noise floor", Stroke: "dotted", color: muted}}
	others := 0
	for _, name := range strategies {
		if hex, ok := builtInColors[name]; ok {
			p[name] = style{Name: name, Stroke: "solid", color: rgb(hex)}
			continue
		}
		lap := others / len(otherColors)
		p[name] = style{Name: name, Stroke: otherStrokes[lap%len(otherStrokes)], color: rgb(otherColors[others%len(otherColors)])}
		others++
	}
	return p
}

func (p palette) of(strategy string) style {
	if s, ok := p[strategy]; ok {
		return s
	}
	return style{Name: strategy, Stroke: "solid", color: ink}
}

func (s style) isAtOwnSize() bool { return s.strategy != "" }

// Color is the colour as CSS writes it.
func (s style) Color() string { return fmt.Sprintf("#%02X%02X%02X", s.color.R, s.color.G, s.color.B) }

func (s style) line() draw.LineStyle {
	return draw.LineStyle{Color: s.color, Width: 1.5, Dashes: dashes[s.Stroke]}
}

func rgb(hex uint32) color.RGBA {
	return color.RGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 0xFF}
}

// tint mixes a colour with white. A strength of 1 leaves it as it is.
func tint(c color.RGBA, strength float64) color.RGBA {
	mix := func(channel uint8) uint8 { return uint8(255 - strength*float64(255-channel)) }
	return color.RGBA{R: mix(c.R), G: mix(c.G), B: mix(c.B), A: c.A}
}
