package report_test

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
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

// chromium is the one tab of all the tests, since a browser and each of its tabs are slow to start.
var chromium struct {
	once sync.Once
	ctx  context.Context
	err  error
	tab  atomic.Pointer[tab]
	stop func()
}

func TestMain(m *testing.M) {
	debug.SetGCPercent(800) // a page makes much garbage beside a small heap
	m.Run()
	if chromium.stop != nil {
		chromium.stop()
	}
}

func startBrowser(path string) {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WindowSize(1280, 900),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-lcd-text", true), chromedp.Flag("disable-smooth-scrolling", true),
		// In the page's own process, a flame graph's errors and requests reach the listener.
		// The other features each start a process that no test needs.
		chromedp.Flag("disable-features", "IsolateSandboxedIframes,BackForwardCache,RenderDocument,SpareRendererForSitePerProcess,ProactivelySwapBrowsingInstance,WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,PreloadTopChromeWebUI"))
	ctx, stop := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeTabs := chromedp.NewContext(ctx, chromedp.WithListener(func(event any) { chromium.tab.Load().record(event) }))
	chromium.ctx, chromium.stop = ctx, func() {
		closeTabs()
		stop()
	}
	chromium.err = chromedp.Do(ctx, chromedp.Navigate("about:blank"))
}

func openTab(t *testing.T, dir string) *tab {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("no chromium on PATH")
	}
	b := &tab{t: t}
	chromium.tab.Store(b)
	chromium.once.Do(func() { startBrowser(path) })
	require.NoError(t, chromium.err)
	ctx, cancel := context.WithTimeout(chromium.ctx, 3*time.Minute)
	t.Cleanup(cancel)
	b.ctx = ctx
	_, err = chromedp.Call(ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{})
	require.NoError(t, err)
	page := url.URL{Scheme: "file", Path: filepath.ToSlash(filepath.Join(dir, folder.ReportFile))}
	require.NoError(t, chromedp.Do(b.ctx, chromedp.EmulateViewport(1280, 900), chromedp.Navigate(page.String())))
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

// inGraph runs a script inside the flame graph that was opened last.
func inGraph[T any](b *tab, script string) T {
	b.t.Helper()
	b.mu.Lock()
	frame := b.frame
	b.mu.Unlock()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise, func(p *runtime.EvaluateParams) { p.ContextID = frame }))
	require.NoError(b.t, err)
	return value
}

// graphText is the text that the graph shows after a script.
func (b *tab) graphText(script string) string {
	b.t.Helper()
	return inGraph[string](b, script+"; document.body.innerText")
}

func TestAFlameGraphIsDrawnWhenItGetsItsWidth(t *testing.T) {
	dir, study := t.TempDir(), forecastStudy()
	addProfiles(t, study, dir)
	render(t, study, dir)
	b := openTab(t, dir)
	b.assertEachCSVMatchesItsTable(t)
	b.open(".flames summary")
	evaluate[bool](t, b, `document.querySelector('iframe').scrollIntoView(), true`) // one out of view is not painted
	boxes := inGraph[[]int](b, `(async () => {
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
	})()`)
	assert.Greater(t, boxes[1], boxes[0])
}

func TestChartsKeepTheirLayoutInAWiderFont(t *testing.T) {
	dir := t.TempDir()
	render(t, adviceStudy(addPath), dir)
	b := openTab(t, dir)
	b.assertEachCSVMatchesItsTable(t)
	widths := evaluate[[][2]float64](t, b, `[...document.querySelectorAll('svg text')].map(line =>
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

			b.assertEachCSVMatchesItsTable(t)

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

func TestFortyOpeningsOfFlameGraphsAllDrawBoxes(t *testing.T) {
	dir, study := t.TempDir(), forecastStudy()
	study.Strategies, study.Axes.ForecastCores = study.Strategies[:1], study.Axes.ForecastCores[:1] // a short page
	addProfiles(t, study, dir)
	addProfiles(t, study, dir)
	render(t, study, dir)
	b := openTab(t, dir)
	require.NoError(t, chromedp.Do(b.ctx, chromedp.EmulateViewport(500, 300))) // less to paint
	for opening := range 40 {
		// A graph is opened by unfolding its strategy, or by its tab. A reader's click brings it into view.
		set := fmt.Sprintf(".flames:nth-of-type(%d)", 1+opening%2)
		evaluate[bool](t, b, fmt.Sprintf(`(set => {
			if (%t) { set.open = false; set.querySelector('.viewer').replaceChildren() }
			set.scrollIntoView();
			return true;
		})(document.querySelector(%q))`, opening%4 < 2, set))
		if opening%4 < 2 {
			b.open(set + " summary")
		} else {
			b.open(set + " .tabs button")
		}
		evaluate[bool](t, b, fmt.Sprintf(`document.querySelector(%q).scrollIntoView(), true`, set+" iframe"))
		boxes := inGraph[int](b, `(async () => {
			const drawn = () => [...document.querySelectorAll('.boxbg')].filter(box => box.offsetWidth > 0).length;
			for (let frames = 0; frames < 30 && drawn() < 2; frames++) await new Promise(requestAnimationFrame);
			return drawn();
		})()`)
		require.Greater(t, boxes, 1, "opening %d", opening)
	}
}
