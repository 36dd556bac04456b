package report_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/perf/benchfmt"

	"github.com/rmbench/rmbench/internal/study/folder"
)

// Each archive has folders as the commit that it is named for wrote them, less their pages and profiles.
// The figures to expect are those in that commit's own results.txt, finding.json and study.json.
func TestFoldersOfEveryReleaseOpenWithTheSameFigures(t *testing.T) {
	for _, release := range []string{"c6e5f75", "47dcdf7", "a6b7ba0", "f942372"} {
		archive, err := zip.OpenReader(filepath.Join("testdata", "releases", release+".zip"))
		require.NoError(t, err)
		root := t.TempDir()
		require.NoError(t, errors.Join(os.CopyFS(root, archive), archive.Close()))
		dirs, err := filepath.Glob(filepath.Join(root, "*"))
		require.NoError(t, err)
		require.GreaterOrEqual(t, len(dirs), 2)
		for _, dir := range dirs {
			t.Run(release+"/"+filepath.Base(dir), func(t *testing.T) {
				study, err := folder.Load(dir)
				require.NoError(t, err)
				again := t.TempDir()
				s := stored{t: t, page: render(t, study, again)}

				then, now := benchFigures(t, dir), benchFigures(t, again)
				require.NotEmpty(t, then)
				for name, units := range then {
					assert.Subset(t, now[name], units, name)
				}
				assertKept(t, "study.json", readJSON(t, dir, folder.StudyFile), readJSON(t, again, folder.StudyFile))
				if release != "c6e5f75" { // it wrote no finding
					was, is := readJSON(t, dir, folder.FindingFile), readJSON(t, again, folder.FindingFile)
					assert.Equal(t, was["metric"], is["metric"])
					if release != "47dcdf7" { // it took six samples to name a winner
						assert.Equal(t, []any{was["outcome"], was["best"]}, []any{is["outcome"], is["best"]})
					}
				}
				assertShown(s, study, then)
			})
		}
	}
}

// benchFigures are the values of a results.txt, by benchmark and unit.
func benchFigures(t *testing.T, dir string) map[string]map[string][]float64 {
	lines, err := os.ReadFile(filepath.Join(dir, folder.ResultsFile))
	require.NoError(t, err)
	figures := map[string]map[string][]float64{}
	for reader := benchfmt.NewReader(bytes.NewReader(lines), ""); reader.Scan(); {
		if result, ok := reader.Result().(*benchfmt.Result); ok {
			name := result.Name.String()
			if figures[name] == nil {
				figures[name] = map[string][]float64{}
			}
			for _, value := range result.Values {
				figures[name][value.Unit] = append(figures[name][value.Unit], value.Value)
			}
		}
	}
	return figures
}

func readJSON(t *testing.T, dir, name string) (object map[string]any) {
	data, err := os.ReadFile(filepath.Join(dir, name))
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(data, &object))
	return object
}

// assertKept checks that all that was stored is stored again. There may be more, and what is empty may be left out.
func assertKept(t *testing.T, path string, was, is any) {
	switch was := was.(type) {
	case map[string]any:
		fields, _ := is.(map[string]any)
		for key, value := range was {
			assertKept(t, path+"."+key, value, fields[key])
		}
	case []any:
		items, _ := is.([]any)
		require.Len(t, items, len(was), path)
		for i, item := range was {
			assertKept(t, path, item, items[i])
		}
	default:
		if was != is && (is != nil || !reflect.ValueOf(was).IsZero()) {
			assert.Equal(t, was, is, path)
		}
	}
}

// assertShown checks the page's main table against the benchmark lines.
func assertShown(s stored, study *folder.Study, figures map[string]map[string][]float64) {
	of := func(unit string, parts ...string) float64 {
		for name, units := range figures {
			if !slices.ContainsFunc(parts, func(part string) bool { return !slices.Contains(strings.Split(name, "/"), part) }) {
				values := slices.Sorted(slices.Values(units[unit]))
				return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
			}
		}
		require.FailNow(s.t, "no benchmark has", "%q", parts)
		return 0
	}
	const size = "sustained-nodes"
	switch metric := string(study.Parameters.Metric); {
	case study.Advice != nil:
		assert.InEpsilon(s.t, of(size, "change=global"), s.table("forecast-the-path").number("global, as it is", size), 1e-6)
		assert.Contains(s.t, s.page, "What limits global now is a heartbeat.")
	case len(study.Searches) > 0:
		assert.InEpsilon(s.t, of(size, "strategy=global"), s.table(`(?:forecast-)?capacity-in`).number("global", size), 1e-6)
	case study.IsForecast():
		for _, cores := range []string{"1", "4"} {
			shown := s.table(`forecast-[^"]*-at-each-point`).number(cores, "lockfree "+metric)
			assert.InEpsilon(s.t, of(metric, "strategy=lockfree", "forecast-cores="+cores), shown, 1e-6)
		}
	default:
		for _, strategy := range study.Strategies {
			assert.InEpsilon(s.t, of(metric, "strategy="+strategy), s.table("summary").number(strategy, metric), 1e-6)
		}
	}
}
