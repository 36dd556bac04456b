package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/results"
)

func printStudy(out *printer, study *results.Study) {
	forecast, facts := study.IsForecast(), []string{study.Parameters.Scenario}
	if forecast {
		facts[0] = "Forecast of " + facts[0]
	}
	if len(study.Axes.Nodes) == 0 && (len(study.Searches) == 0 || study.Searches[0].Vary != results.VaryNodes) {
		facts = append(facts, fmt.Sprintf("nodes %d", study.Parameters.Nodes))
	}
	for _, setting := range study.Settings() {
		switch setting.Key {
		case "goos", "goarch", "cpu", "cores", "go", "costs", "cost-model", "cost-source", "cpu-costs-paid":
		default:
			facts = append(facts, setting.Key+" "+setting.Value)
		}
	}
	out.row(strings.Join(facts, ", "))
	printCosts(out, study.CostModel)
	printLockModels(out, study)

	tables := study.Tables()
	for _, table := range tables {
		printTable(out, table, forecast)
	}
	if len(tables) > 0 {
		out.section("Medians. ~ is no significant difference, after correcting for the number of comparisons.")
		printMainCauses(out, tables[len(tables)-1], forecast)
	}
	printSearches(out, study.Searches, forecast)
	out.row()
	for _, sentence := range study.Finding().Sentences {
		out.row(sentence)
	}
}

// printLockModels names each model once, with the strategies that have it.
func printLockModels(out *printer, study *results.Study) {
	var models []string
	users := map[string][]string{}
	for _, strategy := range study.Strategies {
		for _, model := range study.LockModels(strategy) {
			if users[model] == nil {
				models = append(models, model)
			}
			users[model] = append(users[model], strategy)
		}
	}
	for _, model := range models {
		out.linef("Lock model of %s: %s", strings.Join(users[model], ", "), model)
	}
}

// marked keeps the word in a forecast's table, wherever that is copied to.
func marked(heading string, forecast bool) string {
	if forecast {
		return "forecast " + heading
	}
	return heading
}

func printTable(out *printer, table results.Table, forecast bool) {
	out.row()
	if point := table.Point.String(); point != "" {
		out.row(point)
	}
	header := []string{"strategy", "n", marked(table.Headline.Label(), forecast), "95% interval", "vs " + table.Rows[0].Strategy}
	for _, unit := range table.Columns[1:] {
		header = append(header, shortLabel(unit))
	}
	out.row(append(header, "verdict")...)
	for _, row := range table.Rows {
		out.row(append(rowCells(table, row, row.Strategy), row.Verdict())...)
	}
	if table.Floor != nil {
		out.row(rowCells(table, *table.Floor, "(noise floor)")...)
	}
}

func shortLabel(unit sample.Unit) string {
	return strings.NewReplacer("scheduler", "sched", " latency", "", "preemption", "preempt").Replace(unit.Label())
}

func rowCells(table results.Table, row results.Row, name string) []string {
	headline := row.Cells[table.Headline]
	cells := []string{name, fmt.Sprint(len(row.Samples)), headline.String(), headline.Interval(), row.Change.String()}
	for _, unit := range table.Columns[1:] {
		cells = append(cells, row.Cells[unit].String())
	}
	return cells
}

// printMainCauses explains each strategy's own late queue where that is not the table's, so that no overload goes unexplained.
func printMainCauses(out *printer, table results.Table, forecast bool) {
	printCauses(out, table, results.LateQueue(table), table.Rows, forecast)
	for _, queue := range sample.Queues() {
		if queue != results.LateQueue(table) {
			printCauses(out, table, queue, slices.DeleteFunc(slices.Clone(table.Rows), func(row results.Row) bool {
				return row.Queue() != queue || !row.IsOverloaded() && !row.IsLate()
			}), forecast)
		}
	}
}

func printCauses(out *printer, table results.Table, queue sample.Queue, rows []results.Row, forecast bool) {
	title := whyLate[queue]
	if point := table.Point.String(); point != "" {
		title += " at " + point
	}
	for _, row := range rows {
		name := row.Strategy
		for i, cause := range row.Causes(queue) {
			if i == 2 || cause.Share < 0.01 {
				break
			}
			if title != "" {
				out.section(titled(title, forecast))
			}
			out.row("  "+name, fmt.Sprintf("%.0f%% of the lag: %s", 100*cause.Share, cause.Words))
			title, name = "", ""
		}
	}
}

func printSearches(out *printer, searches []results.Search, forecast bool) {
	for i, search := range searches {
		if i == 0 {
			out.section("strategy", marked("capacity", forecast), "runs", "ended by")
		}
		out.row(search.Strategy, search.Bracket(), fmt.Sprint(len(search.Probes)), search.Ending())
	}
}
