package report

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/folder"
	"github.com/rmbench/rmbench/profiles"
)

// flameSet is the flame graphs of one strategy.
type flameSet struct {
	Style  style
	Point  folder.Point
	Graphs []flame
	// Problems say why a profile is not among the graphs. The rest of the page does not depend on it.
	Problems []string
}

type flame struct {
	Title, Caption, File, Page string
	// waits is nil unless the profile is of waits for locks. metered is then the caption of the meter's graph.
	waits   *profiles.WaitView
	metered string
}

var flameKinds = []flame{
	{Title: "Lag", File: "lag.pprof", Caption: "Lag by cause: the queue, what it was doing, the lock it waited for, and the holder."},
	{Title: "CPU", File: "cpu.pprof", Caption: "Where the processor's time went. A box named “cost of” an operation is the time that the cost model gives it."},
	{
		Title: "Lock holders", File: "mutex.pprof", waits: new(profiles.ByHolder),
		Caption: "The code that held a lock while others waited. Go charges a long reader's delay to the waiting writer.",
		metered: "The lock meter's waits: the lock, the operation that held it, and the one that waited.",
	},
	{
		Title: "Lock waiters", File: "block.pprof", waits: new(profiles.ByWaiter),
		Caption: "The code that waited for a lock.",
		metered: "The lock meter's waits: the lock, the operation that waited, and the one that held it.",
	},
	{Title: "Allocation", File: "heap.pprof", Caption: "The code that allocated memory."},
}

// flames draws the profiles of each strategy.
func flames(study *folder.Study, dir string) []flameSet {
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
			switch err := graph.draw(dir); {
			case errors.Is(err, fs.ErrNotExist):
				set.Problems = append(set.Problems, graph.File+" is not in the result folder.")
			case err != nil:
				set.Problems = append(set.Problems, err.Error())
			default:
				set.Graphs = append(set.Graphs, graph)
			}
		}
		sets = append(sets, set)
	}
	return sets
}

func (f *flame) draw(dir string) error {
	file := filepath.Join(dir, filepath.FromSlash(f.File))
	if f.waits == nil {
		html, err := profiles.FlameGraph(file)
		f.Page = string(html)
		return err
	}
	graph, err := profiles.DrawWaits(file, *f.waits)
	f.Page = string(graph.Page)
	seen, metered := sample.Seconds(graph.Seen.Seconds()), sample.Seconds(graph.Metered.Seconds())
	switch {
	case graph.IsMeters:
		f.Caption = fmt.Sprintf("%s Go's own profile is not drawn, since it has only %s of these %s.", f.metered, seen, metered)
		f.File = "-sample_index delay " + path.Join(path.Dir(f.File), "locks.pprof")
	case graph.Metered > 0:
		f.Caption += fmt.Sprintf(" Go recorded %s of waiting, and the lock meter %s.", seen, metered)
	case !graph.HasMeter:
		f.Caption += " Go misses some waits, and there is no lock meter's profile to show how many."
	}
	return err
}
