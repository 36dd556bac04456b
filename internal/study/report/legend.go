package report

import (
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// legend names what a chart draws. It is part of the picture, so it is saved and printed with it.
type legend []legendKey

// legendKey has a mark for its look alone.
type legendKey struct {
	label string
	look  mark
}

const swatchWidth, swatchGap, keyGap = 15, 4, 12

// add keeps one key for each label.
func (l *legend) add(label string, look mark) {
	if !l.has(label) {
		*l = append(*l, legendKey{label, look})
	}
}

func (l legend) has(label string) bool {
	return slices.ContainsFunc(l, func(k legendKey) bool { return k.label == label })
}

// layOut flows the keys into lines, and calls place with each one's distance from the top left. It returns their height.
func (l legend) layOut(width vg.Length, place func(k legendKey, right, down vg.Length)) vg.Length {
	var right, down, height vg.Length
	for _, k := range l {
		k.label = wrap(labelText, k.label, width-swatchWidth-swatchGap)
		size := swatchWidth + swatchGap + labelText.Width(k.label)
		if right > 0 && right+size > width {
			right, down = 0, height
		}
		place(k, right, down)
		right = right + size + keyGap
		height = max(height, down+labelText.Height(k.label)+3)
	}
	return height
}

func (l legend) height(width vg.Length) vg.Length {
	return l.layOut(width, func(legendKey, vg.Length, vg.Length) {})
}

func (l legend) draw(c draw.Canvas) {
	l.layOut(c.Size().X, func(k legendKey, right, down vg.Length) {
		left, top := c.Min.X+right, c.Max.Y-down
		k.drawSwatch(c, left, top-labelText.Font.Size*0.6)
		c.FillText(labelText, vg.Point{X: left + swatchWidth + swatchGap, Y: top}, k.label)
	})
}

func (k legendKey) drawSwatch(c draw.Canvas, left, middle vg.Length) {
	right := left + swatchWidth
	top := middle + 3.5
	bottom := middle - 3.5
	switch {
	case k.look.fill != nil:
		box := []vg.Point{{X: left, Y: top}, {X: right, Y: top}, {X: right, Y: bottom}, {X: left, Y: bottom}, {X: left, Y: top}}
		c.FillPolygon(k.look.fill, box)
		c.StrokeLines(k.look.line, box)
	case k.look.line.Color != nil:
		c.StrokeLine2(k.look.line, left, middle, right, middle)
	}
	c.DrawGlyphNoClip(k.look.glyph, vg.Point{X: (left + right) / 2, Y: middle})
}
