package baseline

import (
	"path"
	"path/filepath"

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
	searched := map[string]bool{}
	for _, folder := range scope.Folders {
		// A Locator names files, and resolves only their folders.
		searched[path.Dir(locator.Locate(path.Join(filepath.ToSlash(folder), "file")))] = true
	}
	for _, language := range earlier.Languages {
		b.cover(language)
	}
	for _, e := range earlier.Accepted {
		if analysed[e.File] || (isBelow(e.File, searched) || ids[e.ID]) && e.isGone(locator) {
			continue
		}
		b.Accepted = append(b.Accepted, e)
		kept++
	}
	b.sort()
	return kept
}

func isBelow(file string, folders map[string]bool) bool {
	parent := path.Dir(file)
	return folders[parent] || parent != file && isBelow(parent, folders)
}
