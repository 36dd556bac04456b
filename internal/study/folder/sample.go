package folder

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/loadgen/input"
)

// storedSample is a sample in format version 1, which began with the dispatcher's lag and the scheduler's blame.
// Those have fields of their own, and the rest of the lags are under queues.
type storedSample struct {
	sample.Sample
	Retry         []string                      `json:"retry,omitempty"`
	LagCurve      []sample.Quantile             `json:"lagCurve,omitempty"`
	Timeline      []sample.Slice                `json:"timeline,omitempty"`
	DispatcherLag sample.Blame                  `json:"dispatcherLag"`
	SchedulerLag  sample.Blame                  `json:"schedulerLag"`
	Others        map[sample.Station]sample.Lag `json:"queues,omitempty"`
}

func storeSample(s sample.Sample) storedSample {
	dispatcher, scheduler := s.Of(sample.Dispatcher), s.Of(sample.Scheduler)
	stored := storedSample{
		Retry:    input.Options{Duration: s.Why.Window}.Flags(),
		LagCurve: dispatcher.Curve, Timeline: dispatcher.Timeline, DispatcherLag: dispatcher.Blame, SchedulerLag: scheduler.Blame,
	}
	s.Lags = maps.Clone(s.Lags)
	s.Set(sample.Dispatcher, sample.Lag{})
	s.Set(sample.Scheduler, sample.Lag{Curve: scheduler.Curve, Timeline: scheduler.Timeline})
	stored.Others, s.Lags = s.Lags, nil
	stored.Sample = s
	return stored
}

func (stored storedSample) open() sample.Sample {
	s := stored.Sample
	s.Lags = stored.Others
	scheduler := s.Of(sample.Scheduler)
	scheduler.Blame = stored.SchedulerLag
	s.Set(sample.Scheduler, scheduler)
	s.Set(sample.Dispatcher, sample.Lag{Curve: stored.LagCurve, Timeline: stored.Timeline, Blame: stored.DispatcherLag})
	for _, lag := range s.Lags {
		renameOps(lag.Blame)
	}
	// An older folder may propose other flags, which its reason has too.
	if i := slices.Index(stored.Retry, "--duration"); i >= 0 && i+1 < len(stored.Retry) {
		s.Why.Window, _ = time.ParseDuration(stored.Retry[i+1])
	}
	return s
}

// olderOps are the names that the steps of asynchronous scheduling once had.
var olderOps = map[string]string{"search": "propose", "commit": "grant"}

func renameOps(blame sample.Blame) {
	for i := range blame.Parts {
		part := &blame.Parts[i]
		part.Op = cmp.Or(olderOps[part.Op], part.Op)
		part.HolderOp = cmp.Or(olderOps[part.HolderOp], part.HolderOp)
	}
}

// RunObject is what `run --format json` prints.
type RunObject struct {
	sample.Sample
	// PeakMemory is for the parent of a sample's process, which must keep to --max-memory also in a forecast.
	PeakMemory uint64
}

type storedRun struct {
	Version int `json:"version"`
	storedSample
	PeakMemory uint64 `json:"peakMemory,omitempty"`
}

// MarshalJSON writes the stored shape.
func (r RunObject) MarshalJSON() ([]byte, error) {
	return json.Marshal(storedRun{Version, storeSample(r.Sample), r.PeakMemory})
}

// UnmarshalJSON reads it.
func (r *RunObject) UnmarshalJSON(data []byte) error {
	var stored storedRun
	err := json.Unmarshal(data, &stored)
	*r = RunObject{stored.open(), stored.PeakMemory}
	return err
}
