// Package released compares what the code offers with the record of what has been released.
//
// Each record is a file in this folder with one promise on each line. A line is never
// removed or changed. To add the lines of new names, run the tests with UPDATE=1.
package released

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// Check fails if a line of the named record is not offered, or an offered line is not recorded.
func Check(t *testing.T, record string, offered []string) {
	t.Helper()
	_, thisFile, _, _ := runtime.Caller(0)
	path := filepath.Join(filepath.Dir(thisFile), record)
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	recorded := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range without(recorded, offered) {
		t.Errorf("released, and now gone or changed: %s", line)
	}
	added := without(offered, recorded)
	if os.Getenv("UPDATE") == "" {
		for _, line := range added {
			t.Errorf("not recorded; run with UPDATE=1 to promise it: %s", line)
		}
		return
	}
	all := slices.Compact(slices.Sorted(slices.Values(append(recorded, added...))))
	if err := os.WriteFile(path, []byte(strings.Join(all, "\n")+"\n"), 0o644); err != nil {
		t.Fatal(err)
	}
}

func without(lines, others []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(others, line) })
}
