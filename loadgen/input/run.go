package input

import (
	"errors"
	"fmt"
	"time"

	"github.com/rmbench/rmbench/core/cost"
	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/loadgen/scenario"
	"github.com/rmbench/rmbench/locking"
)

// MaxForecastCores bounds the virtual cores of a forecast.
const MaxForecastCores = 4096

// Run is the whole description of one run: its flags, with their files read and their names looked up.
// Nothing below this point reads a flag or a file.
type Run struct {
	// Options are the flags as they were given.
	Options  Options
	Scenario *scenario.Scenario
	// Strategy has the run's lane as its PreemptOn.
	Strategy locking.Strategy
	Workers  int
	// Warnings say what of the input was left out or adapted.
	Warnings []string
	// Adapted says how the load was changed to suit Hadoop's files, or is empty.
	Adapted string
	// Written holds the keys that a user's scenario file gives, such as cluster.poll. It is nil without such a file.
	Written map[string]bool
	// ReadTime is how long the files took.
	ReadTime time.Duration
}

// HasScheduler is false for a run of the harness alone.
func (r *Run) HasScheduler() bool { return r.Strategy.Name != sample.NoScheduler }

// ClosedLoop reports whether load is offered as fast as it is taken.
func (r *Run) ClosedLoop() bool { return r.Scenario.Burst != nil }

// Stretch places the window in the scenario's cycle.
func (r *Run) Stretch() sample.Stretch {
	return sample.Stretch{From: r.Scenario.LeadIn.Seconds(), Cycle: r.Scenario.Cycle().Seconds()}
}

// Nodes is the size of the cluster at the start.
func (r *Run) Nodes() (count int) {
	for _, n := range r.Scenario.Nodes {
		if !n.Absent {
			count++
		}
	}
	return count
}

// Reservations is how many generated ones are active at once.
func (r *Run) Reservations() int {
	if r.Scenario.Reservations == nil {
		return 0
	}
	return r.Scenario.Reservations.Active
}

// CostModel is the costs as they are stored with a result, or nil if there are none.
func (r *Run) CostModel() *sample.CostModel {
	model := &r.Scenario.CostModel
	if model.Table.IsZero() {
		return nil
	}
	stored := &sample.CostModel{
		Name: model.Name, Description: model.Description, Source: string(model.Source),
		Pause: model.Collector.Pause.Seconds(), PauseEvery: model.Collector.Every.Seconds(),
		Asleep: model.Asleep && r.Options.ForecastCores == 0,
	}
	for p := range locking.OpCount {
		if c := model.Table[p]; !c.IsZero() {
			stored.Costs = append(stored.Costs, sample.Cost{
				Op: p.String(), CPU: c.CPU.Seconds(), Block: c.Block.Seconds(), Each: c.Each.Seconds(),
				By: storedCurves(c), Under: c.Under.String(), Moved: c.Under != cost.Places(p)[0],
			})
		}
	}
	return stored
}

func storedCurves(c cost.Cost) (stored []sample.Curve) {
	for count := range locking.CountKinds {
		curve := sample.Curve{Count: count.String()}
		for _, p := range c.By[count] {
			curve.Points = append(curve.Points, sample.CurvePoint{At: p.At, CPU: p.CPU.Seconds()})
		}
		if curve.Points != nil {
			stored = append(stored, curve)
		}
	}
	return stored
}

// Error is a fault of the flags or of a file that they name. Nothing was run.
type Error struct{ Err error }

func (e Error) Error() string { return e.Err.Error() }

func (e Error) Unwrap() error { return e.Err }

// Errorf returns an [Error].
func Errorf(format string, args ...any) error { return Error{fmt.Errorf(format, args...)} }

// IsError reports whether err is the fault of the input.
func IsError(err error) bool { return errors.As(err, new(Error)) }
