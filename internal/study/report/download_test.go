package report_test

import (
	"encoding/xml"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/internal/study/folder"
	"github.com/rmbench/rmbench/internal/study/report"
)

const markdownPattern = `(?s)<pre class="markdown" hidden>(.*?)</pre>`

// svgText parses a saved chart as strictly as a browser does, and returns its lettering.
func svgText(t *testing.T, file string) string {
	t.Helper()
	var svg struct {
		Lines []string `xml:"g>text"`
	}
	require.NoError(t, xml.Unmarshal([]byte(file), &svg))
	return strings.Join(svg.Lines, " ")
}

func TestAForecastIsCalledOneWhereverItGoes(t *testing.T) {
	search := capacitySearch("global", "rwlock")
	search.Parameters.ForecastCores = 32
	for name, study := range map[string]*folder.Study{"sweep": forecastStudy(), "capacity": search} {
		t.Run(name, func(t *testing.T) {
			s := store(t, study)
			assert.Equal(t, []string{"rmbench forecast: preemption-storm"}, matches(`<title>(.*)</title>`, s.page))
			for _, titles := range [][]string{matches(`<h3>(.*?)</h3>`, s.page), matches(`"table"><summary>(.*?)</summary>`, s.page), matches(markdownPattern, s.page)} {
				require.NotEmpty(t, titles)
				for _, title := range titles {
					assert.Regexp(t, `^\**Forecast: `, title)
				}
			}
			tables, charts := s.files(`[^"]*\.csv`), s.files(`[^"]*\.svg`)
			require.Len(t, tables, strings.Count(s.page, "</table>"))
			require.Len(t, charts, strings.Count(s.page, "<figure>"))
			for _, file := range tables {
				assert.Regexp(t, `^\w+ \(forecast\),`, file)
			}
			for _, file := range charts {
				assert.Regexp(t, `^Forecast: `, svgText(t, file))
			}
			assert.NotContains(t, report.Heading(study), "8 cores", "those of the machine")
		})
	}
}

func TestNamesStayTextInMarkdownAndCSV(t *testing.T) {
	for name, want := range map[string]struct{ markdown, csv string }{
		"=SUM(A1,2)":              {`=SUM(A1,2)`, `'=SUM(A1,2)`},
		"\t@cmd":                  {`\@cmd`, `'@cmd`},
		"-1+1":                    {`-1+1`, `'-1+1`},
		"+1":                      {`+1`, `'+1`},
		"a|b\nc":                  {`a\|b c`, `a|b c`},
		`*a* _b_ \ "c" ` + "`d`":  {`\*a\* \_b\_ \\ "c" ` + "\\`d\\`", `*a* _b_ \ "c" ` + "`d`"},
		"![a](b) <i> &lt; ~c~":    {`!\[a\](b) \<i\> \&lt; \~c\~`, "![a](b) <i> &lt; ~c~"},
		"https://a.test www.b.cc": {`https:/\/a.test www\.b.cc`, "https://a.test www.b.cc"},
	} {
		study := comparison(folder.Axes{}, name)
		study.Samples = nil
		s := store(t, study)
		assert.Contains(t, matches(markdownPattern, s.page)[0], "\n| "+want.markdown+" | no result |")
		assert.Equal(t, []string{want.csv}, s.table("strategies-ranked").column("strategy"))
	}
}

func TestEverySavedChartIsWellFormedAndKeepsLongNamesWhole(t *testing.T) {
	s := store(t, awkwardStudy())
	files := s.files(`[^"]*\.svg`)
	require.Len(t, files, len(s.charts))
	unspaced := strings.NewReplacer(" ", "").Replace
	for _, file := range files {
		assert.Contains(t, unspaced(svgText(t, file)), unspaced(awkward+": 2,700 nodes"))
	}
	assert.Contains(t, svgText(t, s.files(`b-b-b-[^"]*over-time\.svg`)[0]), "the middle one by p99", "a small chart takes its section's words along")
	assert.Contains(t, unspaced(svgText(t, s.files(`what-the-wait[^"]*\.svg`)[0])), unspaced(awkward+": dispatcher lag"))
}
