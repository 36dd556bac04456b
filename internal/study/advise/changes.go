package advise

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/rmbench/rmbench/core/cost"
	"github.com/rmbench/rmbench/internal/study/folder"
	"github.com/rmbench/rmbench/loadgen/input"
	"github.com/rmbench/rmbench/loadgen/scenario"
	"github.com/rmbench/rmbench/locking"
)

// Apply returns the options of a load with a change's flags. Every run is made this way, so the printed flags repeat it.
func Apply(load input.Options, flags []string) (input.Options, error) {
	set := pflag.NewFlagSet("change", pflag.ContinueOnError)
	load.AddFlags(set, input.Measured)
	set.StringVar(&load.Strategy, "strategy", load.Strategy, "")
	err := set.Parse(flags)
	return load, err
}

// with appends changes to the flags of those before them. A changed cost adds to them, and any other replaces its like.
func with(flags []string, changes ...folder.Change) []string {
	flags = slices.Clone(flags)
	for _, change := range changes {
		own := change.OwnFlag()
		if i := slices.Index(flags, own[0]); i >= 0 && !strings.HasPrefix(own[0], "--cost") {
			flags = slices.Delete(flags, i, i+2)
		}
		flags = append(flags, own...)
	}
	return flags
}

// setting is the part of a run that can be changed. A run itself is too large to keep, as it has every node.
type setting struct {
	strategy       locking.Strategy
	preempts       bool
	workers, cores int
	costs          cost.Table
}

func settingOf(run *input.Run) *setting {
	return &setting{run.Strategy, run.Scenario.Scheduler.Preemption != nil, run.Workers, run.Options.ForecastCores, run.Scenario.CostModel.Table}
}

// changes lists what can be changed next. The operations come last, the dearest first.
func (e finding) changes() (all []folder.Change) {
	now := e.setting
	for _, strategy := range locking.Strategies() {
		if strategy.Name != now.strategy.Name {
			all = append(all, folder.Change{Kind: folder.OtherStrategy, Strategy: strategy.Name, Flags: []string{"--strategy", strategy.Name}})
		}
	}
	for _, lane := range []locking.Lane{locking.OnGoroutine, locking.OnScheduler, locking.OnDispatcher} {
		if lane != now.strategy.PreemptOn && now.preempts {
			all = append(all, folder.Change{Kind: folder.OtherLane, Flags: []string{"--preempt-on", lane.String()}})
		}
	}
	if workers := min(max(2*now.workers, now.cores), scenario.MaxGoroutines); workers > now.workers {
		all = append(all, folder.Change{Kind: folder.MoreWorkers, Flags: []string{"--workers", strconv.Itoa(workers)}})
	}
	if now.cores < input.MaxForecastCores {
		all = append(all, coresChange(min(2*now.cores, input.MaxForecastCores)))
	}
	for _, op := range e.operations() {
		name := op.String()
		all = append(all, folder.Change{Kind: folder.Faster, Operation: name, Flags: []string{"--cost-scale", name + "=0.5"}})
		flat := now.costs
		flat[op] = flat[op].Flat()
		if !reflect.DeepEqual(flat[op], now.costs[op]) && !flat.IsZero() { // a forecast needs some cost
			all = append(all, folder.Change{Kind: folder.Flat, Operation: name, Flags: []string{"--cost-flat", name}})
		}
		if now.costs[op].Under != locking.NoLock {
			all = append(all, folder.Change{Kind: folder.Unlock, Operation: name, Flags: []string{"--cost-under", name + "=" + locking.NoLock.String()}})
		}
	}
	return all
}

func coresChange(cores int) folder.Change {
	return folder.Change{Kind: folder.MoreCores, Flags: []string{"--forecast-cores", strconv.Itoa(cores)}}
}

// operations are those that have a cost, by how long they held locks in the run that failed, the longest first.
func (e finding) operations() (ops []locking.Op) {
	for op := range locking.OpCount {
		if !e.setting.costs[op].IsZero() {
			ops = append(ops, op)
		}
	}
	held := e.held
	slices.SortStableFunc(ops, func(x, y locking.Op) int { return cmp.Compare(held[y.String()], held[x.String()]) })
	return ops
}
