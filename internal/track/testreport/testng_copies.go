package testreport

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"neuroflake/internal/core"
)

// TestNG writes a run up several times over. This file picks the one account to read.

const (
	testNGResults  = "testng-results.xml"
	testNGFailures = "testng-failed.xml"
)

func isSurefireReport(name string) bool { return strings.HasPrefix(name, "TEST-") }

// withoutTestNGCopies drops the JUnit reports in folders beside TestNG's own, and under Surefire that one too.
func withoutTestNGCopies(dir string, entries []fs.DirEntry) []fs.DirEntry {
	if !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == testNGResults }) {
		return entries
	}
	underSurefire := strings.HasSuffix(dir, "-reports") && slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return isSurefireReport(e.Name()) })
	return slices.DeleteFunc(entries, func(e fs.DirEntry) bool {
		path := filepath.Join(dir, e.Name())
		_, err := os.Stat(filepath.Join(path, testNGFailures))
		isSuite := e.IsDir() && (err == nil || hasTestNGPages(path))
		return isSuite || e.Name() == "junitreports" || e.Name() == testNGFailures || e.Name() == testNGResults && underSurefire
	})
}

// hasTestNGPages recognises a suite's folder, in which each XML file has an HTML twin.
func hasTestNGPages(dir string) bool {
	entries, _ := os.ReadDir(dir)
	return len(entries) > 0 && !slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
		_, err := os.Stat(filepath.Join(dir, strings.TrimSuffix(e.Name(), filepath.Ext(e.Name()))+".html"))
		return err != nil
	})
}

// Nameless reports whether Surefire wrote "(package.Class)" in place of a
// method, as it does for a class that has TestNG 6's @Test on itself.
func (r *Report) Nameless() bool {
	return slices.ContainsFunc(r.Tests, func(t *Test) bool { return strings.HasPrefix(core.NameOf(t.ID), "(") })
}

// PreferNamed replaces a folder's nameless Surefire reports with TestNG's own,
// if that is an account of the same run. Other paths keep their order.
func PreferNamed(paths []string) []string {
	byFolder := map[string][]string{}
	for _, path := range paths {
		if isSurefireReport(filepath.Base(path)) {
			byFolder[filepath.Dir(path)] = append(byFolder[filepath.Dir(path)], path)
		}
	}
	replaced := map[string]string{}
	for dir, surefire := range byFolder {
		if native := filepath.Join(dir, testNGResults); namesTheTestsOf(native, surefire) {
			for _, path := range append(surefire, native) {
				replaced[path] = native
			}
		}
	}
	var kept []string
	taken := map[string]bool{}
	for _, path := range paths {
		if native := replaced[path]; native == "" {
			kept = append(kept, path)
		} else if !taken[native] {
			taken[native], kept = true, append(kept, native)
		}
	}
	return kept
}

// namesTheTestsOf compares the accounts class by class. Each forked JVM
// overwrites TestNG's, so it may lack a failure that Surefire saw.
func namesTheTestsOf(nativePath string, surefire []string) bool {
	if _, err := os.Stat(nativePath); err != nil {
		return false
	}
	type tally struct {
		class  string
		failed bool
	}
	spare := map[tally]int{}
	count := func(id string, outcome core.Outcome, n int) {
		if outcome != core.Skipped {
			spare[tally{core.ContainerOf(id), outcome.Unsuccessful()}] += n
		}
	}
	countTests := func(report *Report, n int) {
		for _, test := range report.Tests {
			for _, attempt := range test.Attempts {
				count(test.ID, attempt.Outcome, n)
			}
		}
	}
	nameless := false
	for _, path := range surefire {
		report, err := ReadFile(path)
		if err != nil || len(report.Problems) > 0 {
			return false
		}
		nameless = nameless || report.Nameless()
		countTests(report, -1)
	}
	if !nameless {
		return false
	}
	native, err := ReadFile(nativePath)
	if err != nil || native.Problem(Truncated) != nil {
		return false
	}
	countTests(native, 1)
	for _, n := range spare {
		if n < 0 {
			return false
		}
	}
	return true
}
