package capacity

import (
	"fmt"
	"math"
	"sort"

	"github.com/dustin/go-humanize"

	"github.com/rmbench/rmbench/internal/study/results"
)

const (
	// quorum is how many runs must agree on a size at the edge.
	quorum = 2
	// ShrinkLimit is how far below its start a search looks for a size that passes.
	ShrinkLimit = 64
	// memoryMargin allows for the collector, whose timing moves the peak from run to run.
	memoryMargin = 1.1
)

// next returns the size to probe, or zero when the search is over. Then end is empty if it has found a size that fails.
func (s *Survey) next(known tallies) (size int, end results.Ending) {
	low, high := known.edge()
	switch {
	case len(known) == 0:
		return s.Start, end
	case s.Study.IsForecast() && low > 0 && !known[low].settled:
		return low, end
	case high == 0:
		size, end = s.grow(known, low)
		if size > 0 {
			return size, end
		}
	case known[high].split(), known[high].long && !known[high].settled:
		return high, end
	case known.shortRunsMislead() && low > 0 && !known[low].long:
		return low, end
	case low == 0:
		if half := high / 2; half >= max(s.Start/ShrinkLimit, 1) && !known[high].overMemory && s.Accept(half) == nil {
			return half, end
		}
	case s.apart(low, high):
		return int(math.Round(math.Sqrt(float64(low) * float64(high)))), end
	}
	if high > 0 && !known[high].settled {
		return high, end
	}
	if low > 0 && (!known[low].settled || s.LongWindow > 0 && !known[low].long) {
		return low, end
	}
	return 0, end
}

// wantsLongWindow holds for a size that passed and is run again, which only the lower end of the bracket is.
// A forecast's short run would save little, since it has the same warm-up.
func (s *Survey) wantsLongWindow(known tallies, size int) bool {
	return s.LongWindow > 0 && (s.Study.IsForecast() || known[size].passed() || known[size].long || known.shortRunsMislead())
}

// apart reports whether two sizes are further apart than the search's resolution.
func (s *Survey) apart(low, high int) bool {
	resolution := results.MeasuredResolution
	if s.Study.IsForecast() {
		resolution = results.ForecastResolution
	}
	return high > low+1 && float64(high) > resolution*float64(low)
}

// grow doubles a size, or goes as near to that as the limits allow.
func (s *Survey) grow(known tallies, size int) (int, results.Ending) {
	refusal := func(larger int) results.Ending {
		if err := s.Accept(larger); err != nil {
			return results.Ending{Limit: results.SizeLimit, Reason: err.Error()}
		}
		if need := known.predict(larger); need > float64(s.MaxMemory) {
			return results.Ending{Limit: results.MemoryLimit, Reason: fmt.Sprintf("a larger run is predicted to need more than %s", humanize.IBytes(s.MaxMemory))}
		}
		return results.Ending{}
	}
	if refusal(2*size).Limit == "" {
		return 2 * size, results.Ending{}
	}
	largest := size + sort.Search(size, func(extra int) bool { return refusal(size+extra+1).Limit != "" })
	if s.apart(size, largest) {
		return largest, results.Ending{}
	}
	return 0, refusal(largest + 1)
}
