package advise

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/rmbench/rmbench/core/cost"
	"github.com/rmbench/rmbench/internal/study/folder"
	"github.com/rmbench/rmbench/loadgen/input"
	"github.com/rmbench/rmbench/loadgen/scenario"
	"github.com/rmbench/rmbench/locking"
)

// with adds changes to the edits of those before them.
func with(edits input.Edits, changes ...folder.Change) input.Edits {
	for _, change := range changes {
		edits = edits.Then(change.Edits.Last())
	}
	return edits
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
			all = append(all, folder.Change{Kind: folder.OtherStrategy, Strategy: strategy.Name, Edits: input.Edits{{Strategy: strategy.Name}}})
		}
	}
	for _, lane := range []locking.Lane{locking.OnGoroutine, locking.OnScheduler, locking.OnDispatcher} {
		if lane != now.strategy.PreemptOn && now.preempts {
			all = append(all, folder.Change{Kind: folder.OtherLane, Edits: input.Edits{{PreemptOn: &lane}}})
		}
	}
	if workers := min(max(2*now.workers, now.cores), scenario.MaxGoroutines); workers > now.workers {
		all = append(all, folder.Change{Kind: folder.MoreWorkers, Edits: input.Edits{{Workers: workers}}})
	}
	if now.cores < input.MaxForecastCores {
		all = append(all, coresChange(min(2*now.cores, input.MaxForecastCores)))
	}
	for _, op := range e.operations() {
		all = append(all, costChange(folder.Faster, input.ScaleCost(op, 0.5)))
		flat := now.costs
		flat[op] = flat[op].Flat()
		if !reflect.DeepEqual(flat[op], now.costs[op]) && !flat.IsZero() { // a forecast needs some cost
			all = append(all, costChange(folder.Flat, input.FlattenCost(op)))
		}
		if now.costs[op].Under != locking.NoLock {
			all = append(all, costChange(folder.Unlock, input.MoveCost(op, locking.NoLock)))
		}
	}
	return all
}

func costChange(kind folder.Kind, change input.CostChange) folder.Change {
	return folder.Change{Kind: kind, Operation: change.Op.String(), Edits: input.Edits{{Costs: []input.CostChange{change}}}}
}

func coresChange(cores int) folder.Change {
	return folder.Change{Kind: folder.MoreCores, Edits: input.Edits{{ForecastCores: cores}}}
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
