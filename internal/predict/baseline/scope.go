package baseline

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"neuroflake/internal/predict/scan"
)

// Scope is the part of a project that a scan looked at, in the scan's own paths.
type Scope struct {
	// Files were analysed for their tests. Folders were searched.
	Files, Folders []string
}

// Keep takes over the entries of an earlier baseline of which a scan knows nothing, and counts them.
// The scan knows the files that it analysed, the files that are gone from its folders, and the tests that have moved into it.
func (b *Baseline) Keep(earlier *Baseline, d *scan.Document, scope Scope, locator *scan.Locator) (kept int) {
	analysed, ids := map[string]bool{}, map[string]bool{}
	for _, file := range scope.Files {
		analysed[locator.Locate(file)] = true
	}
	for i := range d.Tests {
		analysed[locator.Locate(d.Tests[i].File)], ids[d.Tests[i].ID] = true, true
	}
	var prefixes []string
	for _, folder := range scope.Folders {
		// A Locator names files, and resolves only their folders.
		prefix, _ := path.Split(locator.Locate(path.Join(filepath.ToSlash(folder), "file")))
		prefixes = append(prefixes, prefix)
	}
	for _, e := range earlier.Accepted {
		wasSearched := slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(e.File, prefix) })
		if analysed[e.File] || (wasSearched || ids[e.ID]) && e.isGone(locator) {
			continue
		}
		b.Accepted = append(b.Accepted, e)
		kept++
	}
	b.sort()
	return kept
}
