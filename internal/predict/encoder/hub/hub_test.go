package hub

import (
	"context"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"neuroflake/internal/testutil/encodertest"
)

const weights = "0123456789abcdefghij"

func request() Request {
	return Request{"owner/name", "main", [][]string{{"config.json"}, {"model.safetensors", "pytorch_model.bin"}}}
}

func newHub(t *testing.T) *encodertest.Hub {
	t.Helper()
	dir := t.TempDir()
	write(t, filepath.Join(dir, "config.json"), "{}")
	write(t, filepath.Join(dir, "pytorch_model.bin"), weights)
	return encodertest.NewHub(t, dir)
}

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

func newClient(t *testing.T) *Client {
	client := FromEnvironment(t.TempDir())
	client.Backoff = time.Millisecond
	return client
}

func fetchWhole(t *testing.T, client *Client) Snapshot {
	t.Helper()
	snapshot, err := client.Fetch(t.Context(), request())
	got, _ := os.ReadFile(filepath.Join(snapshot.Dir, "pytorch_model.bin"))
	if err != nil || string(got) != weights {
		t.Errorf("fetched %q, error %v", got, err)
	}
	return snapshot
}

func isStore(r *http.Request) bool { return strings.HasPrefix(r.URL.Path, "/store/") }

// storeRequests returns what follows the path in each request to the store.
func storeRequests(hub *encodertest.Hub) (details []string) {
	for _, request := range hub.Requests() {
		if _, rest, ok := strings.Cut(request, "/store/"+hub.Commit+"/pytorch_model.bin"); ok {
			details = append(details, strings.TrimSpace(rest))
		}
	}
	return details
}

// sendPart starts an answer and sends only count bytes of it.
func sendPart(w http.ResponseWriter, r *http.Request, count int) {
	offset, _ := strconv.Atoi(strings.Trim(r.Header.Get("Range"), "bytes=-"))
	w.Header().Set("Content-Length", strconv.Itoa(len(weights)-offset))
	w.WriteHeader(http.StatusPartialContent)
	_, _ = w.Write([]byte(weights[offset : offset+count]))
	w.(http.Flusher).Flush()
}

func TestTheTokenGoesOnlyToTheHub(t *testing.T) {
	hub := newHub(t)
	home := t.TempDir()
	t.Setenv("HF_HOME", home)
	write(t, filepath.Join(home, "token"), "\ufeffmade-up\r\n")
	snapshot := fetchWhole(t, newClient(t))
	if want := filepath.Join(home, "hub", "models--owner--name", "snapshots", hub.Commit); snapshot != (Snapshot{want, hub.Commit}) {
		t.Errorf("snapshot = %+v, want it in %s", snapshot, want)
	}
	if first := hub.Requests()[0]; !strings.HasSuffix(first, "Bearer made-up") || !slices.Equal(storeRequests(hub), []string{""}) {
		t.Errorf("requests = %q", hub.Requests())
	}
}

func TestABrokenConnectionResumesWhileItAdvances(t *testing.T) {
	hub := newHub(t)
	hub.Intercept = func(w http.ResponseWriter, r *http.Request) bool {
		if isStore(r) {
			sendPart(w, r, 2)
		}
		return isStore(r)
	}
	fetchWhole(t, newClient(t))
	if got := storeRequests(hub); len(got) != 10 || got[9] != "bytes=18-" {
		t.Errorf("ranges = %q", got)
	}
}

func TestAnInterruptedRunResumes(t *testing.T) {
	for name, honoursRanges := range map[string]bool{"with ranges": true, "without": false} {
		t.Run(name, func(t *testing.T) {
			hub, client := newHub(t), newClient(t)
			hub.Intercept = func(w http.ResponseWriter, r *http.Request) bool {
				if first := isStore(r) && r.Header.Get("Range") == ""; first {
					sendPart(w, r, 7)
					<-r.Context().Done()
					return true
				}
				if !honoursRanges {
					r.Header.Del("Range")
				}
				return false
			}
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			client.Progress = func(_ string, done, _ int64) {
				if done == 7 {
					cancel()
				}
			}
			if _, err := client.Fetch(ctx, request()); !errors.Is(err, context.Canceled) {
				t.Fatalf("error = %v", err)
			}
			if _, whole := cached(client.Caches[0], Request{"owner/name", hub.Commit, request().Files}); whole {
				t.Error("a part counts as the file")
			}
			fetchWhole(t, client)
			if got := storeRequests(hub); !slices.Equal(got, []string{"", "bytes=7-"}) {
				t.Errorf("ranges = %q", got)
			}
		})
	}
}

func TestFailures(t *testing.T) {
	status := func(code int) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
	}
	for name, c := range map[string]struct {
		answer    http.HandlerFunc
		onlyStore bool
		times     int32
		want      string
	}{
		"busy for a while": {status(429), false, maxAttempts - 1, ""},
		"down":             {status(503), false, 99, "gave up after 5 tries"},
		"forbidden":        {status(403), false, 1, "HF_TOKEN"},
		"a login page":     {status(200), false, 99, "not a Hugging Face hub"},
		"wrong bytes once": {func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(make([]byte, 20)) }, true, 1, ""},
		"wrong bytes":      {func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(make([]byte, 99)) }, true, 99, "but the hub lists"},
	} {
		t.Run(name, func(t *testing.T) {
			var count atomic.Int32
			newHub(t).Intercept = func(w http.ResponseWriter, r *http.Request) bool {
				fail := (!c.onlyStore || isStore(r)) && count.Add(1) <= c.times
				if fail {
					c.answer(w, r)
				}
				return fail
			}
			if c.want == "" {
				fetchWhole(t, newClient(t))
			} else if _, err := newClient(t).Fetch(t.Context(), request()); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("error = %v, want %q", err, c.want)
			}
		})
	}
}

func TestASilentHubTimesOut(t *testing.T) {
	newHub(t).Intercept = func(_ http.ResponseWriter, r *http.Request) bool {
		<-r.Context().Done()
		return true
	}
	client := newClient(t)
	client.Timeout = 10 * time.Millisecond
	if _, err := client.Fetch(t.Context(), request()); err == nil || !strings.Contains(err.Error(), "no answer for 10ms") {
		t.Errorf("error = %v", err)
	}
}

func TestConcurrentFetchesDownloadOnce(t *testing.T) {
	hub, client := newHub(t), newClient(t)
	var group sync.WaitGroup
	for range 3 {
		group.Go(func() { fetchWhole(t, client) })
	}
	group.Wait()
	if got := storeRequests(hub); len(got) != 1 {
		t.Errorf("%d downloads", len(got))
	}
}

func TestOtherClientsCacheIsReused(t *testing.T) {
	hub := newHub(t)
	theirs := fetchWhole(t, FromEnvironment(filepath.Join(usualHome(), "hub")))
	if ours := fetchWhole(t, newClient(t)); ours != theirs || len(storeRequests(hub)) != 1 {
		t.Errorf("fetched %+v, though %+v was there", ours, theirs)
	}

	t.Setenv("HF_HUB_OFFLINE", "true")
	before := len(hub.Requests())
	fetchWhole(t, newClient(t))
	_, err := newClient(t).Fetch(t.Context(), Request{"owner/other", "main", request().Files})
	if !errors.Is(err, ErrNotServed) || len(hub.Requests()) != before {
		t.Errorf("offline: error %v after %d requests", err, len(hub.Requests())-before)
	}

	t.Setenv("HF_HUB_OFFLINE", "0")
	write(t, filepath.Join(theirs.Dir, "pytorch_model.bin"), "damaged")
	fetchWhole(t, newClient(t))
}

func TestNamesStayInsideTheCache(t *testing.T) {
	for name, valid := range map[string]bool{"owner/name-1.5": true, "refs/pr/7": true, "": false, "../x": false, "a/../b": false, "/a": false, `a\b`: false, "a?b": false} {
		if (CheckName(name) == nil) != valid {
			t.Errorf("CheckName(%q) = %v", name, CheckName(name))
		}
	}
}
