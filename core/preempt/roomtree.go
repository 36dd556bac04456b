package preempt

import (
	"math/bits"
	"slices"

	"github.com/rmbench/rmbench/core/resource"
)

// noRoom is an amount in which nothing fits.
var noRoom = resource.Amount{Memory: -1, VCores: -1}

// roomTree is a row of amounts that finds the next one in which a size fits
// without visiting the others. The row is its second half; before that, element
// i holds the larger of each resource in elements 2i and 2i+1.
type roomTree []resource.Amount

// treeWidth is the length of the row that holds n amounts.
func treeWidth(n int) int { return 1 << bits.Len(uint(max(n, 1)-1)) }

// reset makes t a row of n amounts.
func (t *roomTree) reset(n int, room func(position int) resource.Amount) {
	width := treeWidth(n)
	tree := slices.Grow((*t)[:0], 2*width)[:2*width]
	for i := range width {
		tree[width+i] = noRoom
		if i < n {
			tree[width+i] = room(i)
		}
	}
	for i := width - 1; i > 0; i-- {
		tree[i] = tree[2*i].Max(tree[2*i+1])
	}
	*t = tree
}

func (t roomTree) set(position int, room resource.Amount) {
	for i := len(t)/2 + position; i > 0 && t[i] != room; i /= 2 {
		t[i] = room
		room = room.Max(t[i^1])
	}
}

// next returns the first position at or after from in which size fits, or none.
func (t roomTree) next(from int, size resource.Amount) int {
	width := len(t) / 2
	if from >= width || !size.Fits(t[1]) {
		return none
	}
	for i := width + from; ; {
		switch {
		case !size.Fits(t[i]):
			// Move to the largest subtree that starts just after this one.
			i = (i + 1) >> bits.TrailingZeros(uint(i+1))
			if i == 1 {
				return none
			}
		case i >= width:
			return i - width
		default:
			i *= 2
		}
	}
}
