package report

import (
	"slices"
	"strings"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/results"
)

// load says what the strategies are, and what was asked of them.
func load(study *results.Study, subjects []subject, colors palette) section {
	return section{ID: "load", Title: "Strategies and load", Tables: slices.Concat(strategyGrid(study, colors), offered(subjects))}
}

// strategyGrid returns no table for a folder that has no descriptions.
func strategyGrid(study *results.Study, colors palette) []grid {
	g := grid{Title: "The strategies", Columns: []column{strategyColumn, {Head: "what it is", Kind: prose}, {Head: "how its locks were modelled", Kind: prose}}}
	for _, strategy := range study.Strategies {
		g.Rows = append(g.Rows, []cell{
			strategyCell(colors.of(strategy)), textCell(study.Descriptions[strategy]), textCell(strings.Join(study.LockModels(strategy), "; ")),
		})
	}
	g.dropEmptyColumns()
	if len(g.Columns) == 1 {
		return nil
	}
	return []grid{g}
}

// offered returns no table for a folder that did not store the offered load.
func offered(subjects []subject) []grid {
	g := grid{Title: "Load offered", Columns: []column{strategyColumn},
		Caption: "What came due in each second, whether or not it was handled, as the mean of a strategy's runs. " +
			"Preemption orders are the scheduler's own, so they can differ between strategies."}
	for _, head := range []string{"node events/s", "calls/s", "reports/s", "preemption orders/s"} {
		g.Columns = append(g.Columns, column{Head: head, Kind: numeric})
	}
	for _, s := range subjects {
		var sum sample.Offered
		for _, run := range s.Samples {
			o := run.Offered
			sum = sample.Offered{NodeEvents: sum.NodeEvents + o.NodeEvents, Calls: sum.Calls + o.Calls, Reports: sum.Reports + o.Reports, Orders: sum.Orders + o.Orders}
		}
		if sum == (sample.Offered{}) {
			continue
		}
		row := []cell{strategyCell(s.style)}
		for _, total := range []float64{sum.NodeEvents, sum.Calls, sum.Reports, sum.Orders} {
			mean := total / float64(len(s.Samples))
			row = append(row, numberCell(number(mean), mean))
		}
		g.Rows = append(g.Rows, row)
	}
	return g.unlessEmpty()
}
