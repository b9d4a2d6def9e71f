package archivetest

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"neuroflake/features"
)

var expectation = regexp.MustCompile(`(definite|ranks|never): ([a-z-]+)`)

// CheckHazards checks the archives in testdata/hazards. A comment on a test's first line says which rules give
// a definite finding, which only rank it, and which never match. A test has no definite finding but those.
func CheckHazards(t *testing.T) {
	t.Helper()
	Each(t, "hazards", func(t *testing.T, archive *txtar.Archive) {
		lines, expected := map[string][]string{}, 0
		for _, file := range archive.Files {
			lines[file.Name] = strings.Split(string(file.Data), "\n")
			expected += len(expectation.FindAll(file.Data, -1))
		}
		for _, test := range Analyse(t, archive) {
			wanted := map[string]string{}
			for _, match := range expectation.FindAllStringSubmatch(lines[test.File][test.Line-1], -1) {
				wanted[match[2]] = match[1]
				expected--
			}
			for rule, want := range wanted {
				if got := verdict(test, rule); got != want {
					t.Errorf("%s: %s is %q, want %q", test.ID, rule, got, want)
				}
			}
			for _, finding := range test.Findings {
				if finding.Definite && wanted[finding.Rule] == "" {
					t.Errorf("%s: unexpected %s: %s", test.ID, finding.Rule, finding.Message)
				}
			}
		}
		if expected != 0 {
			t.Errorf("%d expectations stand on no test", expected)
		}
	})
}

func verdict(test *features.Test, rule string) string {
	switch {
	case slices.ContainsFunc(test.Findings, func(f features.Finding) bool { return f.Rule == rule && f.Definite }):
		return "definite"
	case slices.ContainsFunc(test.Findings, func(f features.Finding) bool { return f.Rule == rule }):
		return "ranks"
	}
	return "never"
}
