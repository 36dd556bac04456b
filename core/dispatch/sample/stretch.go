package sample

import (
	"fmt"

	"github.com/dustin/go-humanize"
)

// Stretch places a window in its scenario, in seconds.
type Stretch struct {
	// From is when the window opens, counted from the scenario's time zero.
	From float64 `json:"from,omitempty"`
	// Cycle is the time after which the load repeats. It is zero for steady load, and in an older folder.
	Cycle float64 `json:"cycle,omitempty"`
}

// Part reads like "seconds 18 to 21 of a 30 s cycle". It is empty if a window of this length leaves nothing out.
// A window of zero lasts until the load is done.
func (s Stretch) Part(window float64) string {
	if window == 0 || window >= s.Cycle {
		return ""
	}
	return fmt.Sprintf("seconds %s to %s of a %s s cycle", inSeconds(s.From), inSeconds(s.From+window), inSeconds(s.Cycle))
}

// Coverage is Part, or else reads like "a whole cycle of 30 s". It is empty for steady load.
func (s Stretch) Coverage(window float64) string {
	if window >= s.Cycle && s.Cycle > 0 {
		return fmt.Sprintf("a whole cycle of %s s", inSeconds(s.Cycle))
	}
	return s.Part(window)
}

func inSeconds(value float64) string { return humanize.Commaf(float64(int64(value*1000+0.5)) / 1000) }
