package http

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"

	"neuroflake/internal/app"
	"neuroflake/internal/predict/scan"
	"neuroflake/internal/testutil/browsertest"
)

const oneMethod = `{"methods": ["@Test void secretName() throws Exception { Thread.sleep(100); assertTrue(job.isDone()); }"]}`

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// lockedLog is a log that tests can read while the service writes.
type lockedLog struct {
	sync.Mutex
	text strings.Builder
}

func (l *lockedLog) Write(p []byte) (int, error) {
	l.Lock()
	defer l.Unlock()
	return l.text.Write(p)
}

// fixture is a running service whose every answer is checked against its OpenAPI document.
type fixture struct {
	*Service
	t             *testing.T
	server        *httptest.Server
	log           *lockedLog
	specification *openapi3.T
}

func start(t *testing.T, adjust func(*Config)) *fixture {
	models, err := app.OpenServedModels(t.Context(), app.ScannerOptions{Model: app.SymbolicModel})
	check(t, err)
	f := &fixture{t: t, log: &lockedLog{}}
	config := Config{Models: models, Limits: DefaultLimits(), Log: slog.New(slog.NewJSONHandler(f.log, nil))}
	config.Limits.Timeout *= 10 // The machine may be loaded.
	if adjust != nil {
		adjust(&config)
	}
	f.Service, err = New(config)
	check(t, err)
	f.server = httptest.NewServer(f.Service)
	t.Cleanup(f.server.Close)
	served := httptest.NewRecorder()
	f.ServeHTTP(served, httptest.NewRequest(http.MethodGet, "/openapi.json", nil))
	// The public document leaves room for new fields. Here an undocumented one is a fault.
	strict := strings.ReplaceAll(served.Body.String(), `"properties": {`, `"additionalProperties": false, "properties": {`)
	f.specification, err = openapi3.NewLoader().LoadFromData([]byte(strict))
	check(t, err)
	return f
}

// expect sends a request, with header names and values in turn, and returns the answer's body.
func (f *fixture) expect(status int, method, path string, body io.Reader, headers ...string) string {
	f.t.Helper()
	request, err := http.NewRequest(method, f.server.URL+path, body)
	check(f.t, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = cmp.Or(request.Header.Get("Host"), request.Host)
	response, err := f.server.Client().Do(request)
	check(f.t, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	check(f.t, err)
	if response.StatusCode != status {
		f.t.Errorf("%s %s gave %d, want %d: %s", method, path, response.StatusCode, status, answer)
	}
	if item := f.specification.Paths.Value(request.URL.Path); item != nil && item.GetOperation(method) != nil {
		route := &routers.Route{Spec: f.specification, Operation: item.GetOperation(method)}
		check(f.t, openapi3filter.ValidateResponse(f.t.Context(), &openapi3filter.ResponseValidationInput{
			RequestValidationInput: &openapi3filter.RequestValidationInput{Request: request, Route: route},
			Status:                 response.StatusCode, Header: response.Header, Body: io.NopCloser(bytes.NewReader(answer)),
			Options: &openapi3filter.Options{IncludeResponseStatus: true}}))
	}
	return string(answer)
}

func (f *fixture) post(status int, body string, headers ...string) string {
	f.t.Helper()
	return f.expect(status, http.MethodPost, scanPath, strings.NewReader(body), headers...)
}

func TestOpenAPIDescribesEveryRoute(t *testing.T) {
	t.Parallel()
	f := start(t, nil)
	check(t, f.specification.Validate(t.Context()))
	if f.specification.Paths.Len() != len(f.routes) {
		t.Errorf("%d paths for %d routes", f.specification.Paths.Len(), len(f.routes))
	}
	for path, item := range f.specification.Paths.Map() {
		if operation := cmp.Or(item.Get, item.Post); slices.Contains(operation.Tags, "history") {
			continue // These have tests of their own.
		}
		if item.Get != nil {
			f.expect(http.StatusOK, http.MethodGet, path, nil)
			f.expect(http.StatusMethodNotAllowed, http.MethodDelete, path, nil)
			continue
		}
		example, err := json.Marshal(item.Post.RequestBody.Value.Content[jsonType].Example)
		check(t, err)
		f.post(http.StatusOK, string(example))
	}
	f.expect(http.StatusNotFound, http.MethodGet, "/v2/scan", nil)
}

func TestAnswersAsAScanOfTheSameFiles(t *testing.T) {
	t.Parallel()
	f := start(t, nil)
	sources := app.Sources{Paths: []string{"../../../examples/shop/src/test"}, Context: []string{"../../../examples/shop/src/main"}}
	input, err := scan.Find(t.Context(), sources.Paths, sources.Context, sources.Options)
	check(t, err)
	var body request
	for _, source := range input.Sources {
		content, err := os.ReadFile(source.Path)
		check(t, err)
		body.Files = append(body.Files, requestFile{source.Path, new(string(content)), source.ContextOnly})
	}
	body.Methods = []string{}
	result, err := app.Scan(t.Context(), app.ScanOptions{Scanner: f.config.Models[0].Scanner, Sources: sources})
	check(t, err)
	var want strings.Builder
	check(t, result.Document.WriteJSON(&want))
	encoded, err := json.Marshal(body)
	check(t, err)
	if got := f.post(http.StatusOK, string(encoded)); got != want.String() || len(result.Document.Tests) != 10 {
		t.Errorf("got\n%s\nwant\n%s", got, &want)
	}
}

func TestMethodsInABatchScoreAsTheyDoAlone(t *testing.T) {
	t.Parallel()
	f := start(t, nil)
	risks := func(methods ...string) map[string]float64 {
		encoded, err := json.Marshal(map[string]any{"methods": methods})
		check(t, err)
		document, err := scan.Read(strings.NewReader(f.post(http.StatusOK, string(encoded))))
		check(t, err)
		byID := map[string]float64{}
		for _, test := range document.Tests {
			byID[test.ID] = test.Risk
		}
		return byID
	}
	writer, reader := `@Test void writes() { System.setProperty("k", "v"); }`, `@Test void reads() { assertNull(System.getProperty("k")); }`
	if together := risks(writer, reader); len(together) != 2 || together["#reads"] != risks(reader)["#reads"] || together["#writes"] != risks(writer)["#writes"] {
		t.Errorf("together %v, alone %v and %v", together, risks(writer), risks(reader))
	}
}

func TestPathsAreOnlyLabels(t *testing.T) {
	f := start(t, nil)
	t.Chdir(t.TempDir())
	check(t, os.WriteFile("OnDisk.java", []byte("class OnDisk { @Test void hidden() {} }"), 0o644))
	f.post(http.StatusBadRequest, `{"files": [{"path": "OnDisk.java"}]}`)
	if answer := f.post(http.StatusOK, `{"files": [{"path": "OnDisk.java", "content": ""}, {"path": "K.groovy", "content": ""}]}`); strings.Contains(answer, "hidden") {
		t.Errorf("read a file: %s", answer)
	}
}

func TestBadRequestsNameTheirCause(t *testing.T) {
	t.Parallel()
	f := start(t, func(c *Config) { c.Limits.BodyBytes = 100_000 })
	for body, want := range map[string]string{
		``: "empty", `{`: "bad JSON", `[]`: "body cannot be a JSON array", `{}`: "nothing to scan", `null`: "nothing to scan", oneMethod + "x": "more follows",
		`{"file": []}`: "unknown field", `{"methods": [1]}`: "body.methods cannot be a JSON number", `{"files": [{"content": ""}]}`: "needs a path",
		`{"model": "fused", "methods": [""]}`: "not served here", strings.Repeat("[", 20_000): "bad JSON",
		`{"files": [{"path": "a", "content": ""}, {"path": "./a", "content": ""}]}`: "stands twice",
	} {
		if answer := f.post(http.StatusBadRequest, body); !strings.Contains(answer, want) {
			t.Errorf("%.50s gave %s, want %q", body, answer, want)
		}
	}
	huge := strings.Repeat(" ", 100_001)
	f.post(http.StatusRequestEntityTooLarge, huge)
	f.expect(http.StatusRequestEntityTooLarge, http.MethodPost, scanPath, io.MultiReader(strings.NewReader(huge)))
	f.post(http.StatusRequestEntityTooLarge, `{"methods": [`+strings.Repeat(`"",`, maxSources)+`""]}`)
	f.post(http.StatusUnsupportedMediaType, oneMethod, "Content-Encoding", "gzip")
	f.post(http.StatusOK, "\ufeff"+oneMethod)
}

func TestTokenLogsAndMetrics(t *testing.T) {
	t.Parallel()
	f := start(t, func(c *Config) { c.Token = "secretToken" })
	for _, header := range []string{"", "Bearer", "Bearer secret", "Basic secretToken", "secretToken"} {
		f.post(http.StatusUnauthorized, oneMethod, "Authorization", header)
	}
	f.post(http.StatusOK, oneMethod, "Authorization", "bearer secretToken")
	f.post(http.StatusBadRequest, `{"secretField": 1}`, "Authorization", "Bearer secretToken")
	f.expect(http.StatusNotFound, http.MethodGet, "/secretPath", nil)
	metrics := f.expect(http.StatusOK, http.MethodGet, "/metrics", nil)
	f.server.Close()
	log := f.log.text.String()
	if !strings.Contains(metrics, `neuroflake_http_requests_total{route="/v1/scan",status="401"} 5`) || !strings.Contains(log, `"tests":1`) {
		t.Errorf("metrics:\n%s\nlog:\n%s", metrics, log)
	}
	if strings.Contains(log+metrics, "secret") || strings.Contains(log, "Thread") {
		t.Errorf("a client's text was recorded:\n%s%s", log, metrics)
	}
}

func TestPage(t *testing.T) {
	t.Parallel()
	const message = `document.getElementById("message").textContent`
	f := start(t, func(c *Config) { c.Token = "key" })
	page := browsertest.Open(t, f.server.URL)
	page.Click("#scan")
	page.Wait("#message.error")
	page.Expect(message, "This service needs its token. Enter it, and scan again.")
	page.Type("#token", "key")
	page.Click("#scan")
	page.Wait("mark")
	page.Expect(`[...document.querySelectorAll("mark")].some(m => m.textContent.includes("Thread.sleep"))`, "true")
	page.Expect(`document.querySelectorAll(".bar").length`, "6")
	page.Expect(`document.querySelector("#findings .finding[open] .exposed").textContent`, "At risksendsTheReceipt")
	page.Screenshot("playground")
	page.Fill("#source", `@Test void marksUp() { run("<img src=x>"); }`)
	page.Click("#scan")
	page.Wait(".code")
	page.Expect(`[document.images.length, document.querySelector(".name").textContent]`, "0,marksUp")

	const racy = `() throws Exception { List<String> sent = new ArrayList<>(); new Thread(() -> sent.add("a")).start(); Thread.sleep(100); assertEquals(1, sent.size()); }`
	page.Fill("#source", "class ATest {\n@Test void a"+racy+"\n@Disabled @Test void b"+racy+"\n// neuroflake:ignore known\n@Test void c"+racy+"\n}")
	page.Click("#scan")
	page.Wait(".disabled")
	page.Expect(message, "1 of 3 tests at risk; not counted: 1 suppressed, 1 disabled.")
	page.ExpectToFitAPhone("playground")
	f.server.Close()
	page.Click("#scan")
	page.Wait("#message.error")
	page.Expect(message+`.split(".")[0]`, "The service did not answer")
}

func FuzzRequest(f *testing.F) {
	f.Add([]byte(`{"files": [{"path": "a", "content": ""}], "methods": [""]}`))
	f.Fuzz(func(t *testing.T, body []byte) {
		request, refusal := parseRequest(body)
		if refusal != nil {
			return
		}
		if sources, refusal := request.sources(); refusal == nil {
			for _, source := range sources {
				if source.Content == nil {
					t.Errorf("%s would be read from disk", source.Path)
				}
			}
		}
	})
}
