package runner

import (
	"sync"

	"github.com/rmbench/rmbench/core"
	"github.com/rmbench/rmbench/internal/runner/model"
)

// commitLog puts commits in one order. It replays them in batches, so that memory
// stays bounded while its mutex is seldom held long enough to hide a race.
type commitLog struct {
	mu    sync.Mutex // guards the rest
	batch []core.Event
	model *model.Model
	count int64
	kinds map[core.EventKind]int64
	fault error // the first
}

func (l *commitLog) add(e core.Event) {
	const batchSize = 4096
	l.mu.Lock()
	defer l.mu.Unlock()
	l.batch = append(l.batch, e)
	if len(l.batch) == batchSize {
		l.replay()
	}
}

func (l *commitLog) replay() {
	for _, e := range l.batch {
		if l.fault == nil {
			l.fault = l.model.Apply(e)
		}
		if e.Kind != core.Offered && e.Kind != core.Stepping {
			l.count++
			l.kinds[e.Kind]++
		}
	}
	l.batch = l.batch[:0]
}
