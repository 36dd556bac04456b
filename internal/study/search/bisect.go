package search

import (
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/dustin/go-humanize"

	"github.com/rmbench/rmbench/internal/study/decide"
	"github.com/rmbench/rmbench/internal/study/folder"
)

const (
	// Quorum is how many measured runs must agree on a size at the edge.
	Quorum = 2
	// shrinkLimit is how far below its start a measured search looks for a size that passes. Small forecasts take no time.
	shrinkLimit = 64
	// invalidReach is how far past its last good size a forecast looks for a valid one, since a small cluster may just have too few events.
	invalidReach = 8
	// memoryMargin allows for the collector, whose timing moves the peak from run to run.
	memoryMargin = 1.1
)

// bisect returns the size to run, or zero when the lower end is found. Then end is empty if some size has failed.
func (r Rules) bisect(known tallies) (size int, end folder.Ending) {
	low, high := known.edge()
	floor := max(low, known.voidBelow(high))
	if len(known) == 0 {
		return r.Start, end
	}
	if largest := slices.Max(known.sizes()); r.Forecast && isInvalid(known[high].failure()) && largest < invalidReach*max(low, r.Start) {
		if size, _ = r.grow(known, largest); size > 0 {
			return size, end
		}
	}
	switch {
	case high == 0:
		size, end = r.grow(known, low)
		if size > 0 {
			return size, end
		}
	case known[high].split(), known[high].long && !known[high].settled:
		return high, end
	case known.shortRunsMislead() && low > 0 && !known[low].long:
		return low, end
	case floor == 0:
		half := high / 2
		if half > 0 && (r.Forecast || half >= r.Start/shrinkLimit) && !known[high].overMemory && r.Accept(half) == nil {
			return half, end
		}
	case r.apart(floor, high):
		return middle(floor, high), end
	}
	if high > 0 && !known[high].settled {
		return high, end
	}
	if low > 0 && (!known[low].settled || r.LongWindow > 0 && !r.Forecast && !known[low].long) {
		return low, end
	}
	return 0, end
}

func middle(low, high int) int {
	return min(max(int(math.Round(math.Sqrt(float64(low)*float64(high)))), low+1), high-1)
}

// apart reports whether two sizes are further apart than the search's resolution.
func (r Rules) apart(low, high int) bool {
	resolution := decide.MeasuredResolution
	if r.Forecast {
		resolution = decide.ForecastResolution
	}
	return high > low+1 && float64(high) > resolution*float64(low)
}

// grow doubles a size, or goes as near to that as the limits allow.
func (r Rules) grow(known tallies, size int) (int, folder.Ending) {
	refusal := func(larger int) folder.Ending {
		if err := r.Accept(larger); err != nil {
			return folder.Ending{Limit: folder.SizeLimit, Reason: err.Error()}
		}
		if need := known.predict(larger); need > float64(r.MaxMemory) {
			return folder.Ending{Limit: folder.MemoryLimit, Reason: fmt.Sprintf("a larger run is predicted to need more than %s", humanize.IBytes(r.MaxMemory))}
		}
		return folder.Ending{}
	}
	if refusal(2*size).Limit == "" {
		return 2 * size, folder.Ending{}
	}
	largest := size + sort.Search(size, func(extra int) bool { return refusal(size+extra+1).Limit != "" })
	if r.apart(size, largest) {
		return largest, folder.Ending{}
	}
	return 0, refusal(largest + 1)
}
