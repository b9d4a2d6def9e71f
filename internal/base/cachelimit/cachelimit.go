// Package cachelimit keeps a folder of files that can be made again within a size, by deleting those that were used least lately.
package cachelimit

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

// Default is a judgement: it holds the embeddings of some 170,000 tests.
const Default = "1GiB"

// Home returns the folder of all caches: the given one, or else NEUROFLAKE_CACHE_DIR, or else neuroflake in the user's cache folder.
func Home(given string) (string, error) {
	if dir := cmp.Or(given, os.Getenv("NEUROFLAKE_CACHE_DIR")); dir != "" {
		return filepath.Abs(dir)
	}
	user, err := os.UserCacheDir()
	return filepath.Join(user, "neuroflake"), err
}

// Parse reads a size such as 500MB. Without one it takes NEUROFLAKE_CACHE_LIMIT, or else the Default.
func Parse(size string) (int64, error) {
	size = cmp.Or(size, strings.TrimSpace(os.Getenv("NEUROFLAKE_CACHE_LIMIT")), Default)
	bytes, err := humanize.ParseBytes(size)
	if err != nil || int64(bytes) <= 0 {
		return 0, fmt.Errorf("the cache limit %q is no size above 0, such as 500MB or 2GiB", size)
	}
	return int64(bytes), nil
}

// Touch notes that a file was used. In a cache that cannot be written it does nothing.
func Touch(path string) {
	now := time.Now()
	_ = os.Chtimes(path, now, now)
}

// Trim deletes files until those that match a pattern in dir fit the limit. It spares those
// that were used within the given time, which a running program may still need, and what it cannot delete.
func Trim(dir, pattern string, limit int64, spare time.Duration) {
	type file struct {
		path string
		size int64
		used time.Time
	}
	var files []file
	var total int64
	names, _ := fs.Glob(os.DirFS(dir), pattern) // It fails only for a malformed pattern.
	for _, name := range names {
		path := filepath.Join(dir, name)
		// A hidden file is another process's draft.
		if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() && !strings.Contains("/"+name, "/.") {
			files, total = append(files, file{path, info.Size(), info.ModTime()}), total+info.Size()
		}
	}
	slices.SortFunc(files, func(a, b file) int { return a.used.Compare(b.used) })
	for _, f := range files {
		if total <= limit || spare > 0 && time.Since(f.used) < spare {
			return
		}
		if os.Remove(f.path) == nil {
			total -= f.size
		}
	}
}
