// Package shareddata lets tests find third-party data sets and reports, which
// live in a folder named shared beside the checkout.
package shareddata

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// Path returns the path of an entry of the shared folder, or skips the test when it is absent.
func Path(t testing.TB, elements ...string) string {
	t.Helper()
	_, thisFile, _, _ := runtime.Caller(0)
	path := filepath.Join(filepath.Dir(thisFile), "..", "..", "..", "..", "shared", filepath.Join(elements...))
	if _, err := os.Stat(path); err != nil {
		t.Skipf("needs third-party data that is not here: %v", err)
	}
	return path
}
