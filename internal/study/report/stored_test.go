package report_test

import (
	"encoding/base64"
	"encoding/csv"
	"html"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/internal/study/folder"
	"github.com/rmbench/rmbench/internal/study/report"
)

// render saves a study in dir and returns its page.
func render(t *testing.T, study *folder.Study, dir string) string {
	t.Helper()
	require.NoError(t, report.Save(study, dir))
	require.NoError(t, report.Write(dir))
	page, err := os.ReadFile(filepath.Join(dir, folder.ReportFile))
	require.NoError(t, err)
	return string(page)
}

// matches returns the first group of each match, as text.
func matches(pattern, page string) []string {
	var all []string
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(page, -1) {
		all = append(all, html.UnescapeString(match[1]))
	}
	return all
}

// stored is a study that was saved and read again, with its page.
type stored struct {
	t       *testing.T
	page    string
	finding report.Finding
	charts  map[string]report.Chart
}

func store(t *testing.T, study *folder.Study) stored {
	t.Helper()
	dir := t.TempDir()
	page := render(t, study, dir)
	study, err := folder.Load(dir)
	require.NoError(t, err)
	return stored{t, page, report.FindingOf(study), report.Charts(study)}
}

// files returns the contents of the page's downloads whose names match a pattern.
func (s stored) files(name string) []string {
	var files []string
	for _, url := range matches(`<a download="`+name+`" href="([^"]+)"`, s.page) {
		files = append(files, content(s.t, url))
	}
	return files
}

// content is the file that a link carries.
func content(t *testing.T, url string) string {
	_, encoded, _ := strings.Cut(url, ";base64,")
	file, err := base64.StdEncoding.DecodeString(encoded)
	require.NoError(t, err)
	return string(file)
}

// table is the records of a saved table, its head first.
type table [][]string

func (s stored) table(name string) table {
	s.t.Helper()
	files := s.files(name + `[^"]*\.csv`)
	require.Len(s.t, files, 1, name)
	records, err := csv.NewReader(strings.NewReader(files[0])).ReadAll()
	require.NoError(s.t, err)
	return records
}

func (t table) column(head string) []string {
	var values []string
	for _, record := range t[1:] {
		values = append(values, record[slices.Index(t[0], head)])
	}
	return values
}

// number reads an empty field as zero.
func (t table) number(strategy, head string) float64 {
	value, _ := strconv.ParseFloat(t.column(head)[slices.Index(t.column(t[0][0]), strategy)], 64)
	return value
}

func (s stored) chart(title string) report.Chart {
	s.t.Helper()
	chart, ok := s.charts[title]
	require.True(s.t, ok, "no chart is called %q", title)
	return chart
}

// pointAt returns a strategy's marked point at one value of x.
func (s stored) pointAt(title, strategy string, x float64) report.Point {
	s.t.Helper()
	points := s.chart(title).Points
	i := slices.IndexFunc(points, func(p report.Point) bool { return p.Strategy == strategy && p.X == x && p.Shape != "" })
	require.GreaterOrEqual(s.t, i, 0, "%q has no point for %s at %g", title, strategy, x)
	return points[i]
}
