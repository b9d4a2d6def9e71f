// Package browsertest opens pages in a real, headless browser for tests.
package browsertest

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"neuroflake/internal/testutil/tier"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// A loaded machine can take this long to start a browser.
const patience = 3 * time.Minute

// Page is an open tab. A script error or a blocked resource fails its test.
type Page struct {
	t   *testing.T
	ctx context.Context
}

// Open starts a browser on url, and ends it with the test.
func Open(t *testing.T, url string) *Page {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(find(t)), chromedp.WindowSize(1200, 900),
		chromedp.StartTimeout(patience), chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))
	ctx, stopWaiting := context.WithTimeout(context.Background(), patience)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	var faults sync.Map
	ctx, closeTab := chromedp.NewContext(ctx, chromedp.WithListener(func(event any) {
		if thrown, ok := event.(*runtime.EventExceptionThrown); ok {
			faults.Store(thrown.ExceptionDetails.Text+" "+thrown.ExceptionDetails.Exception.Description, true)
		} else if logged, ok := event.(*log.EventEntryAdded); ok && logged.Entry.Source == "security" {
			faults.Store(logged.Entry.Text, true)
		}
	}))
	t.Cleanup(func() {
		closeTab()
		stopBrowser()
		stopWaiting()
		for fault := range faults.Range {
			t.Errorf("in the browser: %s", fault)
		}
	})
	page := &Page{t, ctx}
	run(page, chromedp.Navigate(url))
	return page
}

func find(t *testing.T) string {
	tier.Second(t)
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Fatal("no browser: run scripts/setup/browser.sh")
	return ""
}

func run[T any](p *Page, action chromedp.Action[T]) T {
	p.t.Helper()
	result, err := chromedp.Run(p.ctx, action)
	if err != nil {
		p.t.Fatal(err)
	}
	return result
}

// Click clicks the first element that a CSS selector matches.
func (p *Page) Click(selector string) { run(p, chromedp.Click(chromedp.CSS(selector))) }

// Type presses keys in an element. In a select element, that chooses an option.
func (p *Page) Type(selector, keys string) { run(p, chromedp.SendKeys(chromedp.CSS(selector), keys)) }

// Fill replaces the value of a field.
func (p *Page) Fill(selector, value string) { run(p, chromedp.SetValue(chromedp.CSS(selector), value)) }

// Wait waits until an element is visible.
func (p *Page) Wait(selector string) { run(p, chromedp.WaitVisible(chromedp.CSS(selector))) }

// Expect checks the text of a JavaScript expression.
func (p *Page) Expect(expression, want string) {
	p.t.Helper()
	if got := run(p, chromedp.Evaluate[string]("String("+expression+")")); got != want {
		p.t.Errorf("%s is %q, want %q", expression, got, want)
	}
}

// Back leaves the page for a blank one, and returns as the browser's button does.
func (p *Page) Back() {
	run(p, chromedp.Navigate("about:blank"))
	run(p, chromedp.Evaluate[string](`String(history.back())`))
}

// ExpectToFitAPhone narrows the window for good, and checks that the page needs no scrolling sideways.
func (p *Page) ExpectToFitAPhone(screenshot string) {
	p.t.Helper()
	run(p, chromedp.EmulateViewport(375, 740))
	p.Expect("document.documentElement.scrollWidth <= innerWidth", "true")
	p.Screenshot(screenshot + "-phone")
}

// Screenshot saves the page if the variable SCREENSHOTS names a folder.
func (p *Page) Screenshot(name string) {
	p.t.Helper()
	if dir := os.Getenv("SCREENSHOTS"); dir != "" {
		if err := os.WriteFile(filepath.Join(dir, name+".png"), run(p, chromedp.FullScreenshot(100)), 0o644); err != nil {
			p.t.Fatal(err)
		}
	}
}
