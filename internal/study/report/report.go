// Package report draws a result folder as one HTML page that opens offline.
//
// The page is made from the saved study and profiles alone, so it can be
// rebuilt at any time. Statistics and the finding come from the study; this
// package only lays them out, with charts from gonum/plot and flame graphs from pprof.
package report

import (
	"bytes"
	"embed"
	"fmt"
	"html/template"
	"path/filepath"

	"al.essio.dev/pkg/shellescape"

	"github.com/rmbench/rmbench/internal/runner/outdir"
	"github.com/rmbench/rmbench/internal/study/results"
)

//go:embed page.html page.css page.js
var assets embed.FS

var pageTemplate = template.Must(template.New("").Funcs(template.FuncMap{"quote": shellescape.QuoteCommand}).ParseFS(assets, "page.*"))

// Write draws the study saved in dir as dir/report.html, and writes its finding again. An earlier page is
// replaced in one step, and is left as it was after an error.
func Write(dir string) error {
	study, err := results.Load(dir)
	if err != nil {
		return err
	}
	path := filepath.Join(dir, results.ReportFile)
	p := newPage(study)
	p.Flames = flames(study, dir)
	var html, finding bytes.Buffer
	if err := pageTemplate.ExecuteTemplate(&html, "page.html", p); err != nil {
		return fmt.Errorf("drawing %s: %w", path, err)
	}
	if err := study.WriteFinding(&finding); err != nil {
		return err
	}
	return outdir.Write(dir, map[string][]byte{results.ReportFile: html.Bytes(), results.FindingFile: finding.Bytes()})
}
