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
	page.Expect(`document.querySelectorAll(".test[open]").length`, "0")
	page.Click(".test summary")
	page.Wait("mark")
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

func TestHTMLSearchesEveryTestAndKeepsItsFilters(t *testing.T) {
	t.Parallel()
	const filters = `["search", "status", "cause"].map(id => document.getElementById(id).value)`
	page := open(t, sample(t))
	page.Type("#search", "repeated")
	page.Expect(`[...document.querySelectorAll(".low-risk .name")].map(n => n.textContent)`, "CartTest#countsRepeatedItems")
	page.Type("#status", "at-risk")
	page.Back()
	page.Wait("#widen")
	page.Expect(filters, "repeated,at-risk,")
	page.Expect(`document.getElementById("widen").textContent`, "Show the 1 that the filters hide")
	page.Click("#widen")
	page.Expect(filters, "repeated,,")
	page.Expect(rows, "1")
	page.ExpectToFitAPhone("report")
}

func TestHTMLPagesAndKeepsTextAsText(t *testing.T) {
	t.Parallel()
	r := hostileSample(t)
	r.Tests = append(r.Tests[:1], large(t, 150).Tests...)
	page := open(t, r)
	page.Expect(`document.querySelectorAll(".test")[9].getBoundingClientRect().bottom < 900`, "true")
	page.Click(".test summary")
	page.Wait(".fix")
	page.Expect(`[window.hit, document.images.length, document.querySelector(".fix").textContent.includes("</script><img")]`, ",0,true")
	page.Expect(rows, "100")
	page.Click("#more")
	page.Expect(rows, "151")
}
