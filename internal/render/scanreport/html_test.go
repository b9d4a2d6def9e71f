package scanreport

import (
	"os"
	"path/filepath"
	"testing"

	"neuroflake/internal/testutil/browsertest"
)

const rows = `document.querySelectorAll(".test").length`

func open(t *testing.T, r *Report) *browsertest.Page {
	path := filepath.Join(t.TempDir(), "report.html")
	check(t, os.WriteFile(path, []byte(render(t, r, "html")), 0o644))
	return browsertest.Open(t, "file://"+filepath.ToSlash(path))
}

func TestHTMLFiltersAndShowsSource(t *testing.T) {
	t.Parallel()
	page := open(t, sample(t))
	page.Expect(rows, "2")
	page.Expect(`document.querySelector("mark").textContent.trim()`, "Thread.sleep(50);")
	page.Click(".test:nth-child(2) summary")
	page.Wait(".test:nth-child(2) mark")
	page.Screenshot("report")
	page.Type("#status", "all")
	page.Expect(rows, "5")
	page.Type("#cause", "unordered")
	page.Expect(rows, "2")
	page.Type("#search", "cart REPEATED")
	page.Expect(`[...document.querySelectorAll(".name")].map(n => n.textContent)`, "CartTest#countsRepeatedItems")
	page.Expect(`performance.getEntriesByType("resource").length`, "0")
}

func TestHTMLPagesAndKeepsTextAsText(t *testing.T) {
	t.Parallel()
	r := hostileSample(t)
	r.Tests = append(r.Tests[:1], large(t, 150).Tests...)
	page := open(t, r)
	page.Expect(`[window.hit, document.images.length, document.querySelector(".fix").textContent.includes("</script><img")]`, ",0,true")
	page.Expect(rows, "100")
	page.Click("#more")
	page.Expect(rows, "151")
}
