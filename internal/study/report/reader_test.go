package report_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/core/dispatch/sample"
	"github.com/rmbench/rmbench/internal/study/folder"
)

// globalColor is what the charts draw that strategy in.
var globalColor = color.RGBA{R: 0xD5, G: 0x5E, A: 0xFF}

// TestWhatAReaderTakesFromThePage shares one page, which is slow to load.
func TestWhatAReaderTakesFromThePage(t *testing.T) {
	study, dir := readersStudy(), t.TempDir()
	changeRuns(study, func(s *sample.Sample) { // the widest tables
		s.Metrics[sample.Coalesced], s.Metrics[sample.SkippedRounds] = 123456, 17
		s.Metrics[sample.OtherCPU] = 4
	})
	render(t, study, dir)
	b := openTab(t, dir)
	for _, step := range []struct {
		name string
		test func(*testing.T, *tab)
	}{
		{"copied table", testCopiedTable}, {"saved tables", func(t *testing.T, b *tab) { b.assertEachCSVMatchesItsTable(t) }},
		{"saved chart", testSavedChart}, {"narrow window", testNarrowWindow}, {"printed page", testPrintedPage},
	} {
		t.Run(step.name, func(t *testing.T) { step.test(t, b) })
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	assert.Empty(t, b.errors)
}

func evaluate[T any](t *testing.T, b *tab, script string) T {
	t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
	require.NoError(t, err)
	return value
}

// save clicks a link or button, and returns the file that the browser then wrote.
func (b *tab) save(t *testing.T, selector string) (name string, content []byte) {
	t.Helper()
	dir := t.TempDir()
	_, err := chromedp.CallBrowser(b.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: dir, EventsEnabled: new(true),
	})
	require.NoError(t, err)
	progress := chromedp.BrowserEvents(b.ctx, browser.DownloadProgress)
	require.NoError(t, chromedp.Do(b.ctx, chromedp.Click(chromedp.CSS(selector))))
	for event, err := range progress {
		require.NoError(t, err)
		if event.State != browser.DownloadProgressStateInProgress {
			break
		}
	}
	files, err := os.ReadDir(dir)
	require.NoError(t, err)
	require.Len(t, files, 1)
	content, err = os.ReadFile(filepath.Join(dir, files[0].Name()))
	require.NoError(t, err)
	return files[0].Name(), content
}

func testCopiedTable(t *testing.T, b *tab) {
	shown := evaluate[[][]string](t, b, `[...document.querySelector('#comparison table').rows].map(row => [...row.cells].map(c => c.textContent))`)
	require.Len(t, shown, 5)
	assert.Equal(t, []string{"rwlock", "overloaded 8/8"}, shown[2][:2])

	selected := evaluate[string](t, b, `getSelection().selectAllChildren(document.querySelector('#comparison table')); getSelection().toString()`)
	var pasted [][]string
	for line := range strings.Lines(strings.TrimSpace(selected)) {
		pasted = append(pasted, strings.Split(strings.TrimSuffix(line, "\n"), "\t"))
	}
	assert.Equal(t, shown, pasted, "a selected row is one line")

	for _, name := range []string{"clipboard-read", "clipboard-write"} {
		_, err := chromedp.CallBrowser(b.ctx, browser.SetPermission, browser.SetPermissionParams{
			Permission: &browser.PermissionDescriptor{Name: name}, Setting: browser.PermissionSettingGranted,
		})
		require.NoError(t, err)
	}
	evaluate[bool](t, b, `window.copied = new Promise(done =>
		new MutationObserver(done).observe(document.querySelector('#comparison .copy'), {childList: true})); true`)
	require.NoError(t, chromedp.Do(b.ctx, chromedp.Click(chromedp.CSS("#comparison div.table .copy"))))
	markdown := evaluate[string](t, b, `copied.then(() => navigator.clipboard.readText())`)
	assert.Contains(t, markdown, "**Strategies ranked by p99 worst-queue lag at 12,000 nodes** (preemption-storm: ")
	for _, row := range shown {
		assert.Contains(t, strings.ReplaceAll(markdown, `\`, ""), "\n| "+strings.Join(row, " | ")+" |\n")
	}

	name, content := b.save(t, "#comparison div.table a[download]")
	assert.Equal(t, "strategies-ranked-by-p99-worst-queue-lag-at-12-000-nodes.csv", name)
	records, err := csv.NewReader(bytes.NewReader(content)).ReadAll()
	require.NoError(t, err)
	assert.Equal(t, table(shown).column("strategy"), table(records).column("strategy"))
	assert.Equal(t, shown[2][2], sample.Seconds(table(records).number("rwlock", "p99-worst-sec")))
}

func testSavedChart(t *testing.T, b *tab) {
	assert.Equal(t,
		evaluate[[]string](t, b, `[...document.querySelectorAll('figcaption h3')].map(h => h.textContent)`),
		evaluate[[]string](t, b, `[...document.querySelectorAll('svg[role=img]')].map(svg => svg.ariaLabel)`), "each chart has a name")

	name, svg := b.save(t, ".lead figure a[download]")
	assert.Equal(t, "p99-worst-queue-lag-by-nodes.svg", name)
	assert.Regexp(t, `^p99 worst-queue lag by nodes preemption-storm: .* lockfree rwlock global noise floor .*overloaded`, svgText(t, string(svg)))

	name, content := b.save(t, ".lead figure .png")
	assert.Equal(t, "p99-worst-queue-lag-by-nodes.png", name)
	picture, err := png.Decode(bytes.NewReader(content))
	require.NoError(t, err)
	assert.Equal(t, color.RGBA{255, 255, 255, 255}, color.RGBAModel.Convert(picture.At(2, 2)), "it can be read on a dark slide")
	legend := picture.Bounds()
	legend.Min.Y = legend.Max.Y * 85 / 100
	assert.True(t, hasColor(picture, legend, globalColor), "the legend is at the foot")

	assert.Empty(t, evaluate[[]string](t, b, `[...document.querySelectorAll('svg text')].filter(text => {
		const inner = text.getBoundingClientRect(), outer = text.ownerSVGElement.getBoundingClientRect();
		return inner.left < outer.left - 1 || inner.right > outer.right + 1;
	}).map(text => text.textContent)`), "clipped labels")
}

func hasColor(picture image.Image, within image.Rectangle, c color.RGBA) bool {
	for y := within.Min.Y; y < within.Max.Y; y++ {
		for x := within.Min.X; x < within.Max.X; x++ {
			if color.RGBAModel.Convert(picture.At(x, y)) == c {
				return true
			}
		}
	}
	return false
}

// cutOff returns the text of the elements that do not fit their table's box, or the window.
func (b *tab) cutOff(t *testing.T, selector string) []string {
	t.Helper()
	require.Positive(t, evaluate[int](t, b, fmt.Sprintf(`document.querySelectorAll(%q).length`, selector)))
	return evaluate[[]string](t, b, fmt.Sprintf(`[...document.querySelectorAll(%q)].filter(e =>
		e.getBoundingClientRect().right > Math.min(innerWidth, (e.closest('.scroll') ?? document.body).getBoundingClientRect().right) + 1
	).map(e => e.textContent)`, selector))
}

func testNarrowWindow(t *testing.T, b *tab) {
	const essentials = "h1, .notice, .lead td, svg, tbody th, #comparison div.table td:nth-child(-n+3), div.table td.prose"
	require.NoError(t, chromedp.Do(b.ctx, chromedp.EmulateViewport(900, 900)))
	assert.Empty(t, b.cutOff(t, essentials+", div.table td"))
	require.NoError(t, chromedp.Do(b.ctx, chromedp.EmulateViewport(375, 900)))
	assert.Empty(t, b.cutOff(t, essentials))
	assert.LessOrEqual(t, evaluate[int](t, b, `document.documentElement.scrollWidth`), 375)
	assert.Contains(t, evaluate[string](t, b, `document.querySelector('header .notice').innerText`), "Other processes took")
}

func testPrintedPage(t *testing.T, b *tab) {
	const a4Text = 703 // pixels between the margins
	require.NoError(t, chromedp.Do(b.ctx, chromedp.EmulateViewport(a4Text, 900)))
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: "print"})
	require.NoError(t, err)
	assert.Empty(t, b.cutOff(t, "h1, td, th, svg"))
	assert.Zero(t, evaluate[int](t, b, `[...document.querySelectorAll('table')].filter(table => !table.checkVisibility()).length`), "folded tables")

	pdf, err := chromedp.Run(b.ctx, chromedp.PrintToPDF(chromedp.PDFPaper(chromedp.PaperA4)))
	require.NoError(t, err)
	poppler := func(tool string, args ...string) []byte {
		if _, err := exec.LookPath(tool); err != nil {
			t.Skipf("no %s on PATH to read the PDF", tool)
		}
		command := exec.CommandContext(t.Context(), tool, args...)
		command.Stdin = bytes.NewReader(pdf)
		out, err := command.Output()
		require.NoError(t, err)
		return out
	}
	text := string(poppler("pdftotext", "-layout", "-", "-"))
	assert.Regexp(t, `(?m)rwlock +overloaded 8/8 .* 8$`, text, "a whole row of the comparison")
	assert.Regexp(t, `global +overloaded.* 6,000`, text, "a row of a folded table")
	assert.NotContains(t, text, "Copy Markdown")

	// The second page has a table, whose keys lose their colour if the browser takes them for backgrounds.
	sheet, err := png.Decode(bytes.NewReader(poppler("pdftoppm", "-png", "-r", "100", "-f", "2", "-l", "2", "-")))
	require.NoError(t, err)
	keys := sheet.Bounds()
	keys.Max.X = 70
	assert.True(t, hasColor(sheet, keys, globalColor))
}

func TestTheMainTableFitsAPhone(t *testing.T) {
	for _, study := range []*folder.Study{
		comparison(folder.Axes{}, strategies...), comparison(folder.Axes{Nodes: []int{1000, 4000}}, strategies...), capacitySearch(strategies...),
	} {
		dir := t.TempDir()
		render(t, study, dir)
		b := openTab(t, dir)
		require.NoError(t, chromedp.Do(b.ctx, chromedp.EmulateViewport(360, 800)))
		assert.Empty(t, b.cutOff(t, ".lead tbody th, .lead td"))
		b.assertEachCSVMatchesItsTable(t)
	}
}
