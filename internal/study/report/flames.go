package report

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"

	"github.com/rmbench/rmbench/internal/study/results"
	"github.com/rmbench/rmbench/profiles"
)

// flameSet is the flame graphs of one strategy.
type flameSet struct {
	Style  style
	Point  results.Point
	Graphs []flame
	// Problems say why a profile is not among the graphs. The rest of the page does not depend on it.
	Problems []string
}

type flame struct{ Title, Caption, File, Page string }

var flameKinds = []flame{
	{Title: "Lag", File: "lag.pprof", Caption: "Lag by cause: the queue, what it was doing, the lock it waited for, and the holder."},
	{Title: "CPU", File: "cpu.pprof", Caption: "Where the processor's time went, without the spin that waits for the next event."},
	{Title: "Lock holders", File: "mutex.pprof", Caption: "The code that held a lock while others waited. Go charges a long reader's delay to the waiting writer."},
	{Title: "Lock waiters", File: "block.pprof", Caption: "The code that waited for a lock."},
	{Title: "Allocation", File: "heap.pprof", Caption: "The code that allocated memory."},
}

// flames draws the profiles of each strategy.
func flames(study *results.Study, dir string) []flameSet {
	colors := newPalette(study.Strategies)
	kinds := flameKinds
	if study.IsForecast() { // Go's own profiles would be of the forecaster
		kinds = kinds[:1]
	}
	var sets []flameSet
	for _, p := range study.Profiles {
		set := flameSet{Style: colors.of(p.Strategy), Point: p.Point}
		for _, graph := range kinds {
			graph.File = path.Join(p.Dir, graph.File)
			html, err := profiles.FlameGraph(filepath.Join(dir, filepath.FromSlash(graph.File)))
			switch {
			case errors.Is(err, fs.ErrNotExist):
				set.Problems = append(set.Problems, graph.File+" is not in the result folder.")
			case err != nil:
				set.Problems = append(set.Problems, err.Error())
			default:
				graph.Page = string(html)
				set.Graphs = append(set.Graphs, graph)
			}
		}
		sets = append(sets, set)
	}
	return sets
}
