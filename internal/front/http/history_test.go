package http

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"neuroflake/internal/app"
	"neuroflake/internal/core"
	"neuroflake/internal/testutil/browsertest"
	"neuroflake/internal/track/history"
	"neuroflake/internal/track/history/bundle"
	"neuroflake/internal/track/history/remote"
)

const token = "let-me-in"

var bearer = []string{"Authorization", "Bearer " + token}

func startWithHistory(t *testing.T, quarantine string, adjust func(*Config)) *fixture {
	folder := t.TempDir()
	file := filepath.Join(folder, "quarantine.yaml")
	check(t, os.WriteFile(file, []byte(quarantine), 0o666))
	served, err := app.OpenServedHistory(t.Context(), app.HistorySource{Location: filepath.Join(folder, "history.db")}, file)
	check(t, err)
	return start(t, func(c *Config) {
		if c.History, c.Token = served, token; adjust != nil {
			adjust(c)
		}
	})
}

func (f *fixture) upload(status int, query, report string) string {
	f.t.Helper()
	return f.expect(status, http.MethodPost, reportsPath+"?"+query, strings.NewReader(report), bearer...)
}

func (f *fixture) get(status int, path string, headers ...string) string {
	f.t.Helper()
	return f.expect(status, http.MethodGet, path, nil, headers...)
}

func expectIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from %.2000s", part, text)
		}
	}
}

const flakeReport = `<testsuite><testcase classname="p.A" name="t"><flakyFailure message="late"/></testcase></testsuite>`

func TestUploadsCountOnceAndBadOnesNotAtAll(t *testing.T) {
	t.Parallel()
	f := startWithHistory(t, "", func(c *Config) { c.Limits.UploadBytes = 1000 })
	expectIn(t, f.get(http.StatusOK, "/team"), "Nothing is recorded yet")
	expectIn(t, f.expect(http.StatusOK, http.MethodPost, remote.QueryPath, strings.NewReader(`{"ids": ["p.A#t"]}`), bearer...), `{"schema":1}`)
	expectIn(t, f.upload(http.StatusOK, "commit=a", flakeReport), `"flaky":1`, `"recorded":1`)
	expectIn(t, f.upload(http.StatusOK, "commit=a", flakeReport), `"duplicates":1`)
	expectIn(t, f.upload(http.StatusBadRequest, "commit=b", flakeReport[:len(flakeReport)-5]), "truncated")
	expectIn(t, f.upload(http.StatusBadRequest, "commit=b", "BUILD FAILED"), "not a test report")
	expectIn(t, f.upload(http.StatusBadRequest, "branch=main", flakeReport), "name the commit")
	expectIn(t, f.upload(http.StatusBadRequest, "commit=b&brnach=x", flakeReport), "brnach")
	expectIn(t, f.upload(http.StatusBadRequest, "commit=b&time=noon", flakeReport), "time must be")
	f.upload(http.StatusRequestEntityTooLarge, "commit=b", flakeReport+strings.Repeat(" ", 1000))
	f.expect(http.StatusRequestEntityTooLarge, http.MethodPost, reportsPath, io.MultiReader(strings.NewReader(strings.Repeat(" ", 1001))), bearer...)
	expectIn(t, f.expect(http.StatusBadRequest, http.MethodPost, remote.ResultsPath, strings.NewReader(flakeReport), bearer...), "invalid_results")
	f.expect(http.StatusBadRequest, http.MethodPost, remote.QueryPath, strings.NewReader(`{"novelty": true}`), bearer...)
	expectIn(t, f.expect(http.StatusOK, http.MethodPost, remote.QueryPath, strings.NewReader(`{"ids": ["p.A#t"], "names": true, "latest": true}`), bearer...),
		`"tallies":[{"on":0,"passes":1,"failures":1,"signatures":["late"]}]`)
	f.get(http.StatusBadRequest, "/team?days=-1")
	f.get(http.StatusBadRequest, "/team/test")
	expectIn(t, f.get(http.StatusOK, "/team/test?id=p.B%23t"), "No result of this test")
}

func TestTheHistoryIsGuarded(t *testing.T) {
	t.Parallel()
	open, tokenless := startWithHistory(t, "", func(c *Config) { c.PublicHosts = []string{"flakes.example"} }), startWithHistory(t, "", func(c *Config) { c.Token = "" })
	private, scanner := startWithHistory(t, "", func(c *Config) { c.Private = true }), start(t, nil)
	for _, path := range []string{reportsPath, remote.ResultsPath, remote.QueryPath} {
		open.expect(http.StatusUnauthorized, http.MethodPost, path, strings.NewReader("{}"), "Authorization", "Bearer wrong")
		tokenless.expect(http.StatusForbidden, http.MethodPost, path, strings.NewReader("{}"), "Authorization", "Bearer ")
		scanner.expect(http.StatusNotFound, http.MethodPost, path, strings.NewReader("{}"))
	}
	login := func(password string) string {
		return "Basic " + base64.StdEncoding.EncodeToString([]byte("me:"+password))
	}
	for _, path := range []string{"/team?", "/team/test?id=a"} {
		scanner.get(http.StatusNotFound, path)
		private.get(http.StatusUnauthorized, path)
		private.get(http.StatusUnauthorized, path, "Authorization", login("wrong"))
		private.get(http.StatusOK, path, "Authorization", login(token))
		for host, status := range map[string]int{"localhost:1": http.StatusOK, "[::1]:1": http.StatusOK, "Flakes.Example": http.StatusOK, "other.example": http.StatusForbidden} {
			open.get(status, path, "Host", host)
		}
	}
}

func TestAClientTellsAnOutageFromARefusal(t *testing.T) {
	t.Parallel()
	f := startWithHistory(t, "", nil)
	ask := func(address, token string) error {
		client, err := remote.New(address, token)
		check(t, err)
		_, err = history.Lookup(t.Context(), client, []string{"p.A#t"})
		return err
	}
	right, wrongToken, wrongPath := ask(f.server.URL+"/", token), ask(f.server.URL, "wrong"), ask(f.server.URL+"/team", token)
	if right != nil || !errors.Is(wrongToken, history.ErrUnusable) || !errors.Is(wrongPath, history.ErrUnusable) {
		t.Errorf("%v; with a wrong token: %v; at a wrong path: %v", right, wrongToken, wrongPath)
	}
	small := startWithHistory(t, "", func(c *Config) { c.Limits.UploadBytes = 1 })
	client, _ := remote.New(small.server.URL, token)
	if _, err := client.Import(t.Context(), history.Stream()); !errors.Is(err, bundle.ErrInvalid) {
		t.Errorf("past the limit: %v", err)
	}
	f.jobs.admission.requests.Store(f.jobs.admission.maxRequests)
	if err := ask(f.server.URL, token); !errors.Is(err, history.ErrUnreachable) {
		t.Errorf("when it is full: %v", err)
	}
}

// fillTeam records a month in which two tests flake on main, and one breaks on another branch.
func fillTeam(t *testing.T, f *fixture) {
	testcase := func(class, name, element, message string) string {
		failure := ""
		if element != "" {
			failure = fmt.Sprintf(`<%s type="java.lang.AssertionError" message="%s">java.lang.AssertionError: %[2]s&#10;&#9;at %s.%s(%[3]s.java:41)</%[1]s>`, element, message, class, name)
		}
		return fmt.Sprintf(`<testcase classname="shop.%s" name="%s" time="12">%s</testcase>`, class, name, failure)
	}
	when := func(holds bool, element string) string { return map[bool]string{true: element}[holds] }
	for day := range 31 {
		query := url.Values{"commit": {fmt.Sprintf("%02d15c0cdd5", day)}, "branch": {"main"}, "run": {fmt.Sprint(900 + day)},
			"run_url": {fmt.Sprint("https://ci.example/runs/", 900+day)}, "time": {time.Now().AddDate(0, 0, day-30).Format(time.RFC3339)}}
		if day == 30 {
			query["branch"], query["run_url"] = []string{"new-tax"}, []string{"javascript:alert(1)"}
		}
		f.upload(http.StatusOK, query.Encode(), "<testsuite>"+testcase("CartTest", "expiresAfterAnHour", when(day%3 == 0, "flakyFailure"), "the cart is still there")+
			testcase("SearchTest", "&lt;img src=x&gt; &amp; ranks", when(day%10 == 7, "flakyFailure"), "&lt;/pre&gt;&lt;img src=x&gt;")+
			testcase("TaxTest", "rounds", when(day == 30, "failure"), "expected 7 but was 8")+"</testsuite>")
	}
	client, err := remote.New(f.server.URL, token)
	check(t, err)
	_, err = client.Import(t.Context(), history.Stream(&history.Report{Identity: []byte("hunt"), Stamp: []byte("hunt"), Source: history.HuntSource, Recorded: time.Now(),
		Revision: history.Revision{Commit: "2915c0cdd5", Branch: "main", Time: time.Now()}, Results: []history.Result{{Key: history.Key{ID: "shop.CartTest#expiresAfterAnHour"},
			Verdict: &history.Verdict{Verdict: core.Flake, Causes: []core.Cause{core.Clock}, Reproduce: "neuroflake reproduce shop.CartTest#expiresAfterAnHour --under clock=23:59"}}}}))
	check(t, err)
}

func TestTheTeamsPagesInABrowser(t *testing.T) {
	t.Parallel()
	f := startWithHistory(t, `version: 2
entries:
  - {test: "shop.CartTest#expiresAfterAnHour", category: TIMING, owner: "@handle", deadline: 2020-01-31, any_failure: true, reason: It reads the clock twice}
`, nil)
	fillTeam(t, f)
	expectIn(t, f.get(http.StatusOK, "/team"), "2m36s", "overdue")
	expectIn(t, f.get(http.StatusOK, "/team/test?id=shop.CartTest%23expiresAfterAnHour"), "--under clock", "CartTest.java:41")
	page := browsertest.Open(t, f.server.URL+"/team")
	text := func(selector string) string {
		return fmt.Sprintf(`[...document.querySelectorAll(%q)].map(node => node.innerText.trim().replace(/\s+/g, " ")).join("|")`, selector)
	}
	page.Expect(text("#tests a"), "shop.CartTest#expiresAfterAnHour|shop.SearchTest#<img src=x> & ranks")
	page.Expect(text("#flaky, #failing, #time"), "2 and 0 suspected|0 of 3 tests|2m36s in the runs that flaked")
	page.Expect(text("#tests tr:first-child :is([data-label=Cause], [data-label=Owner]), #quarantine [data-label=Deadline]"), "CLOCK|@handle|2020-01-31 overdue")
	page.Expect(`document.querySelectorAll("#lost .flake[height]").length`, "12")
	page.Screenshot("team")

	page.Click("#tests a")
	page.Wait("#reproduce")
	page.Expect(text("#reproduce"), "neuroflake reproduce shop.CartTest#expiresAfterAnHour --under clock=23:59")
	page.Expect(`document.querySelectorAll("article").length + " " + document.querySelector(".run").href`, "10 https://ci.example/runs/927")
	page.Expect(text("details[open] pre"), "java.lang.AssertionError: the cart is still there at CartTest.expiresAfterAnHour(CartTest.java:41)")
	page.Screenshot("test")

	page.Click("#back")
	page.Wait("#tests")
	page.Click("#tests tr:nth-child(2) a")
	page.Wait("#rerun")
	page.Expect(text("#rerun")+` + document.images.length`, "neuroflake rerun 'shop.SearchTest#<img src=x> & ranks'0")

	page.Click("#back")
	page.Wait("#tests")
	page.Type("[name=branch]", "new")
	page.Click("button")
	page.Wait("#tests .failing")
	page.Expect(text("#tests a"), "shop.CartTest#expiresAfterAnHour|shop.TaxTest#rounds")
	page.ExpectToFitAPhone("team")
	page.Click("#tests tr:nth-child(2) a")
	page.Wait("article")
	page.Expect(`document.querySelectorAll(".run").length`, "0")
	page.ExpectToFitAPhone("test")
}
