// Package hub downloads a model's files from the Hugging Face hub, into a cache
// laid out as Hugging Face's own clients expect.
package hub

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"neuroflake/internal/base/textfile"
)

const (
	defaultEndpoint = "https://huggingface.co"
	// defaultTimeout is a judgement of how long a working connection may stay silent.
	defaultTimeout = 30 * time.Second
	maxTokenBytes  = 1 << 20
)

// Client fetches from one hub.
type Client struct {
	Endpoint string
	Token    string
	// Caches are searched in order, and downloads go to the first.
	Caches  []string
	Offline bool
	// Timeout is the longest silence of the hub, and Backoff the first wait before another try.
	Timeout, Backoff time.Duration
	// Progress, if set, is told how many bytes of a file have arrived.
	Progress func(file string, done, total int64)
	// Warn, if set, is told when the hub asks for a wait.
	Warn func(message string)
}

// FromEnvironment follows the HF_* variables. Downloads go to ownCache unless those name a cache.
func FromEnvironment(ownCache string) *Client {
	home, cache := os.Getenv("HF_HOME"), cmp.Or(os.Getenv("HF_HUB_CACHE"), os.Getenv("HUGGINGFACE_HUB_CACHE"))
	if cache == "" && home != "" {
		cache = filepath.Join(home, "hub")
	}
	caches := []string{cmp.Or(cache, ownCache)}
	home = cmp.Or(home, usualHome())
	if cache == "" && home != "" {
		caches = append(caches, filepath.Join(home, "hub"))
	}
	timeout := defaultTimeout
	if seconds, err := strconv.ParseInt(os.Getenv("HF_HUB_DOWNLOAD_TIMEOUT"), 10, 32); err == nil && seconds > 0 {
		timeout = time.Duration(seconds) * time.Second
	}
	return &Client{
		Endpoint: strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), defaultEndpoint), "/"),
		Token:    token(home),
		Caches:   caches,
		Offline:  isSet("HF_HUB_OFFLINE") || isSet("TRANSFORMERS_OFFLINE"),
		Timeout:  timeout,
		Backoff:  time.Second,
	}
}

// usualHome is under ~/.cache on every system, as in Hugging Face's clients.
func usualHome() string {
	if cache := os.Getenv("XDG_CACHE_HOME"); cache != "" {
		return filepath.Join(cache, "huggingface")
	}
	if user, err := os.UserHomeDir(); err == nil {
		return filepath.Join(user, ".cache", "huggingface")
	}
	return ""
}

func token(home string) string {
	if isSet("HF_HUB_DISABLE_IMPLICIT_TOKEN") {
		return ""
	}
	value, path := os.Getenv("HF_TOKEN"), os.Getenv("HF_TOKEN_PATH")
	if path == "" && home != "" {
		path = filepath.Join(home, "token")
	}
	if value == "" {
		text, _ := textfile.Read(path, maxTokenBytes) // Public models need no token.
		value = string(text)
	}
	return strings.TrimSpace(value)
}

func isSet(name string) bool {
	return slices.Contains([]string{"1", "ON", "YES", "TRUE"}, strings.ToUpper(os.Getenv(name)))
}
