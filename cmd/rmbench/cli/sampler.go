package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/folder"
	"github.com/rmbench/rmbench/loadgen/input"
	"github.com/rmbench/rmbench/profiles"
)

// sampler takes the runs of a study, each in a process of its own.
type sampler struct {
	*session
	dir string
}

// takeSample is replaced by the tests of sizes, whose many small forecasts would each cost less than its process.
var takeSample = sampleInProcess

// take leaves GOMAXPROCS as it is if procs is zero. Several forecasts may be taken at once.
func (s sampler) take(ctx context.Context, options input.Options, run folder.Run, procs int) (folder.RunObject, error) {
	options.Strategy, options.Seed = run.Strategy, &run.Seed
	options.Duration = cmp.Or(run.Window, options.Duration)
	if run.Profile != "" {
		options.Profile = s.path(run.Profile)
	}
	taken, err := takeSample(ctx, options, procs)
	if err != nil && run.Profile != "" {
		_ = os.RemoveAll(options.Profile) // a process that was killed leaves its draft
	}
	if err == nil && run.Profile == "" && options.ForecastCores == 0 {
		s.warnOfSample(taken.Sample)
	}
	return taken, err
}

func (s sampler) path(relative string) string {
	return filepath.Join(s.dir, filepath.FromSlash(relative))
}

// writeLag stores the blame of a forecast that has been taken.
func (s sampler) writeLag(profile string, forecast sample.Sample) error {
	if err := profiles.WriteLag(s.path(profile), forecast); err != nil {
		return fmt.Errorf("%w: %w", folder.ErrNotSaved, err)
	}
	return nil
}

// parallelRuns is one for measurements, which need the whole machine. A forecast uses one core, and does not mind company.
func parallelRuns(study *folder.Study) int {
	const most = 8 // each has a cluster in memory
	if study.IsForecast() {
		return min(runtime.GOMAXPROCS(0), most)
	}
	return 1
}
