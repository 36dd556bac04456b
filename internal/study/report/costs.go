package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/folder"
	"github.com/rmbench/rmbench/internal/study/words"
)

// sources say what each source of a cost model means.
var sources = map[string]string{
	"measured":  "were measured on a real scheduler",
	"published": "come from published figures",
	"fitted":    "were fitted to a known result, not measured",
	"declared":  "were declared, with no source given",
}

func costs(study *folder.Study) section {
	s := section{ID: "costs", Title: "Cost model"}
	model := study.CostModel
	if model == nil {
		return s
	}
	s.Intro = words.Sentences(fmt.Sprintf("The costs are from %s, and %s.", model.Name, cmp.Or(sources[model.Source], "are "+model.Source)), model.Description)
	g := grid{Title: "Costs of " + model.String()}
	for _, cost := range model.Costs {
		g.add(
			textCell("operation", short, cost.Op),
			timeCell("CPU", "cpu-sec", cost.CPU),
			timeCell("CPU for each object visited", "each-sec", cost.Each),
			textCell("CPU by count", short, describeCurves(cost.By)),
			timeCell("blocked, off the core", "block-sec", cost.Block),
			textCell("under the lock of", short, cost.Under))
	}
	g.Caption = words.Sentences("Every strategy paid the same costs.",
		words.When(model.Asleep, "CPU costs were paid asleep, in place of cores that the machine lacks."),
		words.When(model.Pause > 0, fmt.Sprintf("The collector stopped everything for %s after each %s of CPU costs.",
			sample.Seconds(model.Pause), sample.Seconds(model.PauseEvery))),
		blockError(study),
		words.When(model.WakeUp+model.LockTransfer > 0, fmt.Sprintf("The forecast charged %s to wake a goroutine, and %s when a lock moved between cores.",
			sample.Seconds(model.WakeUp), sample.Seconds(model.LockTransfer))))
	s.Tables = []grid{g.withoutEmptyColumns()}
	return s
}

// describeCurves reads like "queues: 15 µs at 16, 92 µs at 256".
func describeCurves(curves []sample.Curve) string {
	var described []string
	for _, curve := range curves {
		var points []string
		for _, p := range curve.Points {
			points = append(points, fmt.Sprintf("%s at %d", sample.Seconds(p.CPU), p.At))
		}
		described = append(described, curve.Count+": "+strings.Join(points, ", "))
	}
	return strings.Join(described, "; ")
}

func timeCell(head, csvHead string, seconds float64) cell {
	return numberCell(head, sample.Seconds(seconds), digits(csvHead, seconds)).onlyIf(seconds != 0)
}

// blockError is empty when no run slept.
func blockError(study *folder.Study) string {
	var errors []float64
	for _, run := range study.Runs() {
		if value, ok := run.Metrics[sample.BlockError]; ok {
			errors = append(errors, value)
		}
	}
	if len(errors) == 0 {
		return ""
	}
	slices.SortFunc(errors, func(a, b float64) int { return cmp.Compare(math.Abs(a), math.Abs(b)) })
	return fmt.Sprintf("Time asleep was off by %s of what was declared in the middle run, and by %s in the worst (%s).",
		sample.BlockError.Format(errors[len(errors)/2]), sample.BlockError.Format(errors[len(errors)-1]), sample.BlockError)
}
