package report_test

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rmbench/rmbench/internal/study/folder"
	"github.com/rmbench/rmbench/internal/study/report"
)

// tab is a page in a browser, with what it should not have done.
type tab struct {
	t   *testing.T
	ctx context.Context

	mu       sync.Mutex // guards the fields below
	errors   []string
	requests []string
	frame    runtime.ExecutionContextID // the newest
}

func openTab(t *testing.T, dir string) *tab {
	t.Helper()
	browser, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("no chromium on PATH")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(browser), chromedp.DisableGPU, chromedp.WindowSize(1280, 900),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		// In the page's own process, a flame graph's errors and requests reach the listener.
		chromedp.Flag("disable-features", "IsolateSandboxedIframes"))
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	b := &tab{t: t}
	b.ctx, cancel = chromedp.NewContext(ctx, chromedp.WithListener(b.record))
	t.Cleanup(cancel)
	page := url.URL{Scheme: "file", Path: filepath.ToSlash(filepath.Join(dir, folder.ReportFile))}
	require.NoError(t, chromedp.Do(b.ctx, chromedp.Navigate(page.String())))
	evaluate[bool](t, b, `document.querySelectorAll('.fold').forEach(fold => fold.open = true), true`)
	return b
}

func (b *tab) record(event any) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch e := event.(type) {
	case *runtime.EventExecutionContextCreated:
		b.frame = e.Context.ID
	case *runtime.EventExceptionThrown:
		b.errors = append(b.errors, e.ExceptionDetails.Exception.Description)
	case *runtime.EventConsoleAPICalled:
		b.errors = append(b.errors, fmt.Sprintf("console.%s was called", e.Type))
	case *log.EventEntryAdded:
		b.errors = append(b.errors, e.Entry.Text)
	case *network.EventRequestWillBeSent:
		if !strings.HasPrefix(e.Request.URL, "data:") {
			b.requests = append(b.requests, filepath.Base(e.Request.URL))
		}
	}
}

// open clicks something that shows a flame graph, and waits until that has loaded.
func (b *tab) open(selector string) {
	b.t.Helper()
	_, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](fmt.Sprintf(`new Promise(loaded => {
		document.addEventListener('load', () => loaded(true), {capture: true, once: true});
		document.querySelector(%q).click();
	})`, selector), chromedp.EvalAwaitPromise))
	require.NoError(b.t, err)
}

// graphText runs a script inside the flame graph that was opened last, and returns the text that it then shows.
func (b *tab) graphText(script string) string {
	b.t.Helper()
	b.mu.Lock()
	frame := b.frame
	b.mu.Unlock()
	text, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](script+"; document.body.innerText",
		func(p *runtime.EvaluateParams) { p.ContextID = frame }))
	require.NoError(b.t, err)
	return text
}

func TestAFlameGraphIsDrawnWhenItGetsItsWidth(t *testing.T) {
	dir, study := t.TempDir(), forecastStudy()
	addProfiles(t, study, dir)
	render(t, study, dir)
	b := openTab(t, dir)
	b.open(".flames summary")
	evaluate[bool](t, b, `document.querySelector('iframe').scrollIntoView(), true`) // one out of view is not painted
	b.mu.Lock()
	frame := b.frame
	b.mu.Unlock()
	boxes, err := chromedp.Run(b.ctx, chromedp.Evaluate[[]int](`(async () => {
		const painted = async () => { for (let i = 0; i < 4; i++) await new Promise(requestAnimationFrame) };
		const count = () => document.querySelectorAll('.boxbg').length;
		const chart = document.getElementById('stack-chart');
		await painted();
		chart.style.display = 'none';
		dispatchEvent(new Event('resize'));
		await painted();
		const without = count();
		chart.style.display = '';
		await painted();
		return [without, count()];
	})()`, chromedp.EvalAwaitPromise, func(p *runtime.EvaluateParams) { p.ContextID = frame }))
	require.NoError(t, err)
	assert.Greater(t, boxes[1], boxes[0])
}

func TestChartsKeepTheirLayoutInAWiderFont(t *testing.T) {
	dir := t.TempDir()
	render(t, adviceStudy(addPath), dir)
	widths := evaluate[[][2]float64](t, openTab(t, dir), `[...document.querySelectorAll('svg text')].map(line =>
		['serif', 'monospace'].map(font => (line.style.setProperty('font-family', font, 'important'), line.getBBox().width)))`)
	require.NotEmpty(t, widths)
	for _, width := range widths {
		assert.InDelta(t, width[0], width[1], 2)
	}
}

func TestThePageRendersInABrowser(t *testing.T) {
	for name, study := range map[string]*folder.Study{
		"sweep":         comparison(folder.Axes{Nodes: []int{1000, 4000}}, strategies...),
		"awkward names": awkwardStudy(),
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			addProfiles(t, study, dir)
			page := render(t, study, dir)
			b := openTab(t, dir)

			header, err := chromedp.Run(b.ctx, chromedp.TextContent(chromedp.CSS("header")))
			require.NoError(t, err)
			assert.Contains(t, header, report.FindingOf(study).Answer[0])
			drawn, err := chromedp.Run(b.ctx, chromedp.Evaluate[int](
				`[...document.querySelectorAll('figure svg')].filter(svg => svg.getBBox().height > 50 && svg.clientWidth > 200).length`))
			require.NoError(t, err)
			assert.Equal(t, strings.Count(page, "<figure>"), drawn)

			b.open(".flames summary")
			assert.Contains(t, b.graphText(""), "handling heartbeat")
			zoomed := b.graphText(`[...document.querySelectorAll('.boxbg')].find(box => box.innerText == 'handling kill').click()`)
			assert.Contains(t, zoomed, "waiting for the scheduler lock")
			assert.NotContains(t, zoomed, "handling heartbeat")
			for position := 2; position <= 5; position++ {
				b.open(fmt.Sprintf(".tabs button:nth-child(%d)", position))
				assert.Regexp(t, "root|no samples", b.graphText(""))
			}
			assert.Contains(t, b.graphText(""), "addProfiles", "the last graph is of allocation")

			b.mu.Lock()
			defer b.mu.Unlock()
			assert.Empty(t, b.errors)
			assert.Equal(t, []string{folder.ReportFile}, b.requests)
		})
	}
}
