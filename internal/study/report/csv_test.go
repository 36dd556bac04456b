package report_test

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/words"
)

// assertEachCSVMatchesItsTable reads every table as the browser has it, and the file behind its link.
// Each cell must be what its row's fields spell, in their order.
func (b *tab) assertEachCSVMatchesItsTable(t *testing.T) {
	t.Helper()
	tables := evaluate[[]struct {
		URL  string
		Rows [][]string
	}](t, b, `[...document.querySelectorAll('table')].map(table => ({
		URL: table.closest('.table').querySelector('a[download$=".csv"]').href,
		Rows: [...table.tBodies[0].rows].map(row => [...row.cells].map(cell => cell.textContent)),
	}))`)
	require.NotEmpty(t, tables)
	for _, shown := range tables {
		records, err := csv.NewReader(strings.NewReader(content(t, shown.URL))).ReadAll()
		require.NoError(t, err)
		require.Len(t, records, 1+len(shown.Rows))
		for n, row := range shown.Rows {
			heads, fields := records[0], records[n+1]
			for _, text := range row {
				if text == "-" {
					continue
				}
				i := 0
				for i < len(fields) && !slices.Contains(spellings(heads[i:], fields[i:]), words.Sentences(text)) {
					i++
				}
				require.Less(t, i, len(fields), "%q of %q is not in %q", text, row, records[n+1])
				heads, fields = heads[i+1:], fields[i+1:]
			}
		}
	}
}

// spellings are the ways in which a table may show the first of some fields, alone or with the next.
func spellings(heads, fields []string) []string {
	first, second := strings.TrimPrefix(fields[0], "'"), append(slices.Clip(fields), "")[1]
	value, _ := strconv.ParseFloat(first, 64)
	other, _ := strconv.ParseFloat(second, 64)
	count := sample.Grants.Format
	switch head := heads[0]; {
	case head == "interval low":
		return []string{sample.Seconds(value) + " to " + sample.Seconds(other), count(value) + " to " + count(other)}
	case strings.HasPrefix(head, "answer"):
		return []string{first}
	case head == "p":
		return []string{strings.TrimLeft(words.PValue(value), "p=")}
	case strings.HasPrefix(head, "ratio"):
		return map[string][]string{
			"better": {words.Ratio(value), "keeps up"}, "worse": {words.Ratio(value), "falls behind"},
			"gain": {fmt.Sprintf("%+.0f%%", 100*(value-1))}, "loss": {fmt.Sprintf("%+.0f%%", 100*(value-1))},
		}[second]
	case head == "sustained-nodes":
		return []string{count(value), count(value) + " to " + count(other) + " nodes"}
	case head == "cores" && len(heads) > 1 && heads[1] == "more cores":
		return []string{map[string]string{"close": "gains no more beyond ", "better": "still gains at "}[second] + first + " cores"}
	case strings.HasPrefix(head, "share"):
		return []string{words.Percent(value)}
	case head == "contended":
		return []string{fmt.Sprintf("%.1f%%", 100*value)}
	case strings.HasSuffix(head, " verdict") && strings.HasPrefix(first, "overloaded"):
		return []string{"overloaded"}
	case strings.HasSuffix(head, "sec/s"):
		return []string{sample.LockWait.Format(value)}
	case strings.HasSuffix(head, "-sec"):
		return []string{sample.Seconds(value)}
	}
	return []string{first, count(value), first + " at " + count(other)}
}
