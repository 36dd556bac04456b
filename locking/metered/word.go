package metered

import "sync/atomic"

// word is an atomic integer that the race detector does not take for synchronisation.
type word struct{ value atomic.Int32 }

func (w *word) load() int32 {
	hideSync()
	value := w.value.Load()
	showSync()
	return value
}

func (w *word) add(delta int32) int32 {
	hideSync()
	value := w.value.Add(delta)
	showSync()
	return value
}

func (w *word) store(value int32) {
	hideSync()
	w.value.Store(value)
	showSync()
}
