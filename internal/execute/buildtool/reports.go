package buildtool

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"neuroflake/internal/track/testreport"
)

// watcher tells the reports that a call wrote from those that were there before.
// It compares each file with its earlier self, and no clocks, which differ between machines that share a folder.
type watcher struct {
	// places returns files and folders that may hold reports.
	places func() []string
	// skipsDumps is for a caller who learns of crashes from the log. Surefire also writes a dump when a JVM is only slow to exit.
	skipsDumps bool
	before     map[string]fs.FileInfo
}

func (w *watcher) start() {
	w.before = map[string]fs.FileInfo{}
	for _, place := range w.places() {
		// What cannot be listed now is complained of when it is read.
		_ = filepath.WalkDir(place+trailer(place), func(path string, _ fs.DirEntry, _ error) error {
			if info, err := os.Stat(path); err == nil {
				w.before[filepath.Clean(path)] = info
			}
			return nil
		})
	}
}

// trailer makes a walk enter a link to a folder.
func trailer(path string) string {
	if isFolder(path) {
		return string(filepath.Separator)
	}
	return ""
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func (w *watcher) isFresh(path string) bool {
	now, err := os.Stat(path)
	old := w.before[filepath.Clean(path)]
	return err != nil || old == nil || !old.ModTime().Equal(now.ModTime()) || old.Size() != now.Size()
}

// collect adds the fresh reports to r, and counts the files that it took and passed over.
func (w *watcher) collect(r *Results) (fresh, stale int) {
	files := testreport.FindAmong(w.places(), func(path string) bool {
		if !w.isFresh(path) {
			stale++
			return false
		}
		return !w.skipsDumps || filepath.Ext(path) != ".dump"
	})
	r.read(files)
	return len(files.Paths), stale
}

func (r *Results) read(files *testreport.Files) {
	seen := map[string]bool{}
	for _, report := range r.Reports {
		seen[report.Path] = true
	}
	for report, err := range files.Reports(nil) {
		if err == nil && !seen[report.Path] {
			r.Reports = append(r.Reports, report)
		} else if err != nil && !errors.Is(err, testreport.ErrEmptyFolder) {
			r.Faults = append(r.Faults, err.Error())
		}
	}
}

// expand returns the files and folders that some patterns stand for now.
func expand(patterns []string) (paths []string) {
	for _, pattern := range patterns {
		if _, err := os.Stat(pattern); err == nil {
			paths = append(paths, pattern)
			continue
		}
		matches, _ := doublestar.FilepathGlob(pattern, doublestar.WithNoFollow()) // A malformed pattern matches nothing.
		paths = append(paths, slices.DeleteFunc(matches, func(path string) bool { return strings.Contains(path, ".neuroflake-") })...)
	}
	return paths
}
