package encodertest

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// Hub serves one folder as every model, the way huggingface.co does: small
// files itself, and weights by a redirect to a store on another host.
type Hub struct {
	// Commit is the only revision apart from main.
	Commit string
	// Intercept, if set, sees each request first, and returns true if it has answered.
	Intercept func(http.ResponseWriter, *http.Request) bool

	dir, store string
	mu         sync.Mutex
	requests   []string
}

// NewHub starts a hub and points the HF_* variables at it, and away from the user's own files.
func NewHub(t testing.TB, dir string) *Hub {
	t.Helper()
	h := &Hub{Commit: strings.Repeat("c", 40), dir: dir}
	server, store := httptest.NewServer(h), httptest.NewServer(h)
	t.Cleanup(server.Close)
	t.Cleanup(store.Close)
	h.store = store.URL
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if strings.HasPrefix(name, "HF_") || name == "HUGGINGFACE_HUB_CACHE" || name == "TRANSFORMERS_OFFLINE" {
			t.Setenv(name, "")
		}
	}
	t.Setenv("HF_ENDPOINT", server.URL)
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	return h
}

// Requests lists those so far, each as its method and path, and then any range and token.
func (h *Hub) Requests() []string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.requests)
}

func (h *Hub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	h.mu.Lock()
	words := strings.Fields(fmt.Sprintln(r.Method, r.URL.Path, r.Header.Get("Range"), r.Header.Get("Authorization")))
	h.requests = append(h.requests, strings.Join(words, " "))
	h.mu.Unlock()
	if h.Intercept != nil && h.Intercept(w, r) {
		return
	}
	name, revision := path.Base(r.URL.Path), path.Base(path.Dir(r.URL.Path))
	content, err := os.ReadFile(filepath.Join(h.dir, name))
	if err != nil || revision != "main" && revision != h.Commit {
		http.NotFound(w, r)
		return
	}
	if strings.HasPrefix(r.URL.Path, "/store/") {
		w.Header().Set("Etag", `"the-store's-own"`)
		http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
		return
	}
	w.Header().Set("X-Repo-Commit", h.Commit)
	if strings.Contains(name, "model") {
		w.Header().Set("X-Linked-Etag", fmt.Sprintf(`"%x"`, sha256.Sum256(content)))
		w.Header().Set("X-Linked-Size", strconv.Itoa(len(content)))
		http.Redirect(w, r, h.store+"/store/"+h.Commit+"/"+name, http.StatusFound)
		return
	}
	w.Header().Set("Etag", fmt.Sprintf(`W/"%x"`, sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(content), content))))
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
}
