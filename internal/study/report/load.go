package report

import (
	"strings"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/folder"
)

// load says what the strategies are, and what was asked of them.
func load(study *folder.Study, subjects []subject, colors palette) section {
	return section{ID: "load", Title: "Strategies and load", Tables: []grid{strategyGrid(study, colors), offered(subjects)}}
}

// strategyGrid is empty for a folder that has no descriptions.
func strategyGrid(study *folder.Study, colors palette) grid {
	g := grid{Title: "The strategies"}
	for _, strategy := range study.Strategies {
		g.add(
			strategyCell(colors.of(strategy)),
			textCell("what it is", prose, study.Descriptions[strategy]),
			textCell("how its locks were modelled", prose, strings.Join(study.LockModels(strategy), "; ")))
	}
	g = g.withoutEmptyColumns()
	if len(g.Columns()) == 1 {
		return grid{}
	}
	return g
}

// offered is empty for a folder that did not store the offered load.
func offered(subjects []subject) grid {
	g := grid{Title: "Load offered",
		Caption: "What came due in each second, whether or not it was handled, as the mean of a strategy's runs. " +
			"Preemption orders are the scheduler's own, so they can differ between strategies."}
	for _, s := range subjects {
		var sum sample.Offered
		for _, run := range s.Samples {
			o := run.Offered
			sum = sample.Offered{NodeEvents: sum.NodeEvents + o.NodeEvents, Calls: sum.Calls + o.Calls, Reports: sum.Reports + o.Reports, Orders: sum.Orders + o.Orders}
		}
		if runs := float64(len(s.Samples)); sum != (sample.Offered{}) {
			g.add(strategyCell(s.style), countCell("node events/s", sum.NodeEvents/runs), countCell("calls/s", sum.Calls/runs),
				countCell("reports/s", sum.Reports/runs), countCell("preemption orders/s", sum.Orders/runs))
		}
	}
	return g
}
