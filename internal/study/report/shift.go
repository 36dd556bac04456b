package report

import (
	"fmt"
	"strings"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/results"
)

// shifts says what each strategy cured of the baseline's waits, and where the delay is then.
// It returns no table when no strategy is shown to differ from the baseline.
func shifts(table results.Table, colors palette) []grid {
	baseline := table.Rows[0]
	g := grid{Title: "Where the delay went, against " + baseline.Strategy, Columns: []column{
		strategyColumn, {Head: "better in", Kind: prose}, {Head: "worse in", Kind: prose}, {Head: "its worst wait", Kind: short},
	}, Caption: "Waits are p99s. Only the differences that these runs show are listed; any other wait may be as long as it was."}
	differs := false
	for _, s := range withoutFloor(ranked(table, colors)) {
		worst := s.Queue()
		if s.Strategy == baseline.Strategy || !s.Has(worst.P99()) {
			continue
		}
		better, worse := table.Shift(s.Row)
		differs = differs || len(better)+len(worse) > 0
		g.Rows = append(g.Rows, []cell{
			strategyCell(s.style),
			unitsCell(better, shortLabel),
			unitsCell(worse, func(unit sample.Unit) string {
				return fmt.Sprintf("%s (%s against %s)", shortLabel(unit), s.Cells[unit], baseline.Cells[unit])
			}),
			{Text: fmt.Sprintf("%s, %s", results.WaitIn(worst), s.Cells[worst.P99()])},
		})
	}
	if !differs {
		return nil
	}
	return []grid{g}
}

func unitsCell(units []sample.Unit, describe func(sample.Unit) string) cell {
	if len(units) == 0 {
		return cell{Text: "none shown", Tone: quiet}
	}
	var all []string
	for _, unit := range units {
		all = append(all, describe(unit))
	}
	return cell{Text: strings.Join(all, ", ")}
}

// shortLabel calls a queue's p99 as the table of queues does.
func shortLabel(unit sample.Unit) string {
	if q := results.QueueOf(unit); q != "" {
		return results.WaitIn(q)
	}
	return unit.Label()
}
