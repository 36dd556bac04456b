// Package report has every word, table and chart of a study: its finding, its screen on the terminal, and one HTML
// page that opens offline. All are made from the one decision of package decide, so they cannot disagree.
//
// The page needs only the saved study and profiles, so it can be rebuilt at any time. Its charts are
// gonum/plot's, and its flame graphs pprof's.
package report

import (
	"bytes"
	"embed"
	"fmt"
	"html/template"
	"path/filepath"

	"al.essio.dev/pkg/shellescape"

	"github.com/rmbench/rmbench/internal/runner/outdir"
	"github.com/rmbench/rmbench/internal/study/folder"
)

//go:embed page.html page.css page.js
var assets embed.FS

var pageTemplate = template.Must(template.New("").Funcs(template.FuncMap{"quote": shellescape.QuoteCommand}).ParseFS(assets, "page.*"))

// Save writes a study and its finding into a folder that the caller has claimed.
func Save(study *folder.Study, dir string) error { return study.Save(dir, FindingOf(study).encode()) }

// Write draws the study saved in dir as dir/report.html, and writes its finding again. An earlier page is
// replaced in one step, and is left as it was after an error.
func Write(dir string) error {
	study, err := folder.Load(dir)
	if err != nil {
		return err
	}
	path := filepath.Join(dir, folder.ReportFile)
	p := newPage(newResult(study))
	p.Flames = flames(study, dir)
	var html bytes.Buffer
	if err := pageTemplate.ExecuteTemplate(&html, "page.html", p); err != nil {
		return fmt.Errorf("drawing %s: %w", path, err)
	}
	return outdir.Write(dir, map[string][]byte{folder.ReportFile: html.Bytes(), folder.FindingFile: p.Finding.encode()})
}
