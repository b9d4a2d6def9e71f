package datasets

import "path/filepath"

// Files lists the files that loading the set at path may read, apart from a checkout's sources. They need not exist.
func Files(path string) []string {
	files := []string{path}
	for _, name := range []string{flakeBenchFile, cleanFile, flakyCatFile, testsFile, foldsFile, checkoutsFile,
		"files.jsonl.gz", "files.jsonl", "flaky-tests.csv", "flaky-tests.txt"} {
		files = append(files, filepath.Join(path, name))
	}
	return files
}
