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

	"github.com/rmbench/rmbench/internal/results"
)

// tab is a page in a browser, with what it should not have done.
type tab struct {
	t   *testing.T
	ctx context.Context

	mu       sync.Mutex // guards the fields below
	errors   []string
	requests []string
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
	page := url.URL{Scheme: "file", Path: filepath.ToSlash(filepath.Join(dir, results.ReportFile))}
	require.NoError(t, chromedp.Do(b.ctx, chromedp.Navigate(page.String())))
	return b
}

func (b *tab) record(event any) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch e := event.(type) {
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

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	require.NoError(b.t, chromedp.Do(b.ctx, steps...))
}

// showGraph clicks a flame graph's tab, and returns the option that looks inside the graph.
func (b *tab) showGraph(position int) chromedp.QueryOption {
	b.t.Helper()
	b.do(chromedp.Click(chromedp.CSS(fmt.Sprintf(".tabs button:nth-child(%d)", position))))
	frames, err := chromedp.Run(b.ctx, chromedp.Nodes(chromedp.CSS(".viewer iframe")))
	require.NoError(b.t, err)
	return chromedp.FromNode(frames[0])
}

func TestThePageRendersInABrowser(t *testing.T) {
	for name, study := range map[string]*results.Study{
		"sweep":         comparison(results.Axes{Nodes: []int{1000, 4000}}, strategies...),
		"awkward names": awkwardStudy(),
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			addProfiles(t, study, dir)
			page := render(t, study, dir)
			b := openTab(t, dir)

			header, err := chromedp.Run(b.ctx, chromedp.TextContent(chromedp.CSS("header")))
			require.NoError(t, err)
			assert.Contains(t, header, study.Finding().Sentences[0])
			drawn, err := chromedp.Run(b.ctx, chromedp.Evaluate[int](
				`[...document.querySelectorAll('figure svg')].filter(svg => svg.getBBox().height > 50 && svg.clientWidth > 200).length`))
			require.NoError(t, err)
			assert.Equal(t, strings.Count(page, "<figure>"), drawn)

			b.do(chromedp.Click(chromedp.CSS(".flames summary")))
			for position := 5; position > 1; position-- {
				b.do(chromedp.WaitVisible(chromedp.CSS(".boxbg, body > p"), b.showGraph(position)))
			}
			// Zooming in on a box puts a separator above it.
			lag := b.showGraph(1)
			b.do(chromedp.Click(chromedp.CSS(".boxbg:nth-of-type(3)"), lag), chromedp.WaitVisible(chromedp.CSS(".separator"), lag))

			b.mu.Lock()
			defer b.mu.Unlock()
			assert.Empty(t, b.errors)
			assert.Equal(t, []string{results.ReportFile}, b.requests)
		})
	}
}
