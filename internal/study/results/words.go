package results

import (
	"fmt"
	"math"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/rmbench/rmbench/core/dispatch/sample"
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

// percent writes a share. Holds that span the window's ends can carry one a little past the whole.
func percent(share float64) string {
	if share < 0.005 {
		return "under 1%"
	}
	return fmt.Sprintf("%.0f%%", 100*min(share, 1))
}

// list reads like "a, b and c".
func list(items []string) string {
	if last := len(items) - 1; last > 0 {
		return strings.Join(items[:last], ", ") + " and " + items[last]
	}
	return strings.Join(items, "")
}

// counted reads like "1 core" or "2,700 nodes".
func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return humanize.Comma(int64(n)) + " " + noun
}

// capital is for our own words, which are ASCII, and never for a user's name.
func capital(words string) string { return strings.ToUpper(words[:1]) + words[1:] }

// lagWords reads like "scheduler lag" or "call latency".
func lagWords(queue sample.Queue) string {
	if queue == sample.Dispatcher {
		return "dispatcher lag"
	}
	return strings.TrimPrefix(queue.P99().Label(), "p99 ")
}

// InForecast rewords the causes of lag in a text. A forecast has no collector or OS, so it has only two ways of not running.
func InForecast(text string) string {
	return strings.ReplaceAll(text, sample.Cause{Activity: sample.NotRunning}.String(), "waking up or waiting for a core")
}
