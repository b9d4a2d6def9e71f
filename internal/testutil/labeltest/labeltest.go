// Package labeltest makes up labelled Java tests, for the tests of training and evaluation.
package labeltest

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"neuroflake/features"
)

// PerProject is the number of rows that Rows gives each project. The first five are flaky, one of each cause.
const PerProject = 12

// Row is one made-up test.
type Row struct {
	Project, Name, Code string
	Label               features.Class
}

// Rows returns tests whose causes are plain to see, and no two of which have the same canonical form.
func Rows(projects ...string) []Row {
	hazards := []string{
		"server.start(); Thread.sleep(100); assertTrue(server.isUp());",
		"Thread worker = new Thread(() -> counter.increment()); worker.start(); assertEquals(1, counter.get());",
		"long now = System.currentTimeMillis(); assertEquals(now, event.createdAt());",
		`Set<String> names = new HashSet<>(team.names()); assertEquals("[a, b]", names.toString());`,
		`System.setProperty("mode", "fast"); assertTrue(Settings.isFast());`,
	}
	var rows []Row
	for _, project := range projects {
		for i := range PerProject {
			label, body := features.NonFlaky, "int total = basket.total(); assertEquals(3, total);"
			if i < len(hazards) {
				label, body = features.Causes()[i], hazards[i]
			}
			code := fmt.Sprintf("@Test\npublic void check%d() throws Exception {\n    %s%c();\n    %s\n}", i, project, 'A'+i, body)
			rows = append(rows, Row{project, fmt.Sprintf("Case%dTest.check%d", i, i), code, label})
		}
	}
	return rows
}

// Table writes rows as a CSV file, and returns its path.
func Table(t testing.TB, name string, rows []Row) string {
	t.Helper()
	table := [][]string{{"project", "name", "code", "label"}}
	for _, row := range rows {
		table = append(table, []string{row.Project, row.Name, row.Code, string(row.Label)})
	}
	var text strings.Builder
	if err := csv.NewWriter(&text).WriteAll(table); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), name+".csv")
	Write(t, path, text.String())
	return path
}

// Checkout writes a source tree with a class for each row, and returns the id and label of each flaky test as lines of CSV.
func Checkout(t testing.TB, folder string, rows []Row) []string {
	t.Helper()
	var listed []string
	for _, row := range rows {
		class, method, _ := strings.Cut(row.Name, ".")
		Write(t, filepath.Join(folder, "src", "test", "java", row.Project, class+".java"),
			fmt.Sprintf("package %s;\n\nimport java.util.*;\nimport org.junit.Test;\n\npublic class %s {\n%s\n}\n", row.Project, class, row.Code))
		if row.Label != features.NonFlaky {
			listed = append(listed, fmt.Sprintf("%s.%s#%s,%s\n", row.Project, class, method, row.Label))
		}
	}
	return listed
}

// Write creates a file and its folder.
func Write(t testing.TB, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}
