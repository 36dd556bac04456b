package results

import (
	"fmt"
	"math"

	"github.com/dustin/go-humanize"
)

// margin reads like "12 times lower" or "35% higher".
func margin(value, other float64) string {
	way := "lower"
	if value > other {
		way = "higher"
	}
	switch factor := max(value, other) / min(value, other); {
	case value == other:
		return "equal"
	case math.IsInf(factor, 0):
		return way
	case factor >= 100:
		return fmt.Sprintf("%s times %s", humanize.Commaf(math.Round(factor)), way)
	case factor >= 2:
		return fmt.Sprintf("%.1f times %s", factor, way)
	}
	return fmt.Sprintf("%.1f%% %s", 100*math.Abs(value/other-1), way)
}
