package datasets

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"neuroflake/features"
)

// folderWith writes files, given as name and content in turn.
func folderWith(t *testing.T, files ...string) string {
	t.Helper()
	folder := t.TempDir()
	for pair := range slices.Chunk(files, 2) {
		path := filepath.Join(folder, pair[0])
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(pair[1]), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func fileWith(t *testing.T, content string) string {
	t.Helper()
	return filepath.Join(folderWith(t, "tests", content), "tests")
}

func gzipped(t *testing.T, text string) string {
	t.Helper()
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	if _, err := w.Write([]byte(text)); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	return packed.String()
}

func TestFormatsGiveTheSameRows(t *testing.T) {
	t.Parallel()
	const first, second = `{"project":"shop","code":"void a() {}","label":"time"}`, `{"Project":"Apache/Hadoop","code":"void b() {}","label":false,"tags":[1]}`
	want := []Row{
		{Number: 1, Project: "shop", Family: "shop", Label: features.Time, Origin: features.Reported, Weight: 1, Path: "Test.java", Source: []byte("void a() {}")},
		{Number: 2, Project: "Apache/Hadoop", Family: "hadoop", Label: features.NonFlaky, Origin: features.Reported, Weight: 1, Path: "Test.java", Source: []byte("void b() {}")},
	}
	for name, content := range map[string]string{
		"CSV":        "project,full_code,label\nshop,void a() {},Time\nApache/Hadoop,void b() {},non flaky\n",
		"JSON Lines": "\ufeff" + first + "\r\n\r\n" + second,
		"array":      "[\n" + first + ",\n" + second + "\n]\n",
		"gzip":       gzipped(t, first+"\n"+second+"\n"),
	} {
		if got := mustLoad(t, fileWith(t, content), Options{}).Rows; !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestBadTablesNameTheFileAndTheCause(t *testing.T) {
	t.Parallel()
	const row = `{"code":"x","label":"time"}`
	for content, want := range map[string]string{
		"":                                     "the file is empty",
		"code,label\n":                         "holds no tests",
		"code,project\nx,y\n":                  "a column named label",
		"code,label\nx,time\ny,network\n":      `line 3: unknown label "network"`,
		"code,label\nx,-1\n":                   `unknown label "-1"`,
		"code,label\n ,time\n":                 "line 2: the code is empty",
		"code,label,fold\nx,time,0\n":          "use a whole number from 1",
		"code,label,fold\nx,time,1\ny,time,\n": "row 2 has no fold",
		"code,label,repo\nx,time,a\ny,time,\n": "row 2 has no project",
		row + "\n\n{\"code\":\"y\"}\n":         "line 3: no field named label",
		row + "\n{\"code\":":                   "line 2: not a JSON object",
		row + "\n}" + row:                      "stray bracket",
		"# ours\n" + row:                       "no comment",
		"[" + row:                              "line 1",
		`{"code":["x"],"label":"time"}`:        "code must be text",
		gzipped(t, row)[:20]:                   "unexpected EOF",

		"code,label\n" + strings.Repeat("x,?\n", 9): "and 4 more such rows",
	} {
		path := fileWith(t, content)
		if _, err := Load(path, Options{}); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
}

func TestSpellingsOfOneProject(t *testing.T) {
	t.Parallel()
	rows := mustLoad(t, fileWith(t, "project,code,label\nCaf\u00e9,x,time\ncafe\u0301.,y,time\n"), Options{}).Rows
	if rows[1].Project != rows[0].Project || rows[1].Family != "caf\u00e9" {
		t.Errorf("got %+v", rows)
	}
}

func TestAWholeClassUsesTheNamedMethod(t *testing.T) {
	t.Parallel()
	rows := mustLoad(t, fileWith(t, "name,code,label\nA.b,class A { void a() {} void b() {} },time\nA.b,void b() { class L {} },time\n"), Options{}).Rows
	if rows[0].Method != "b" || rows[1].Method != "" {
		t.Errorf("got methods %q and %q", rows[0].Method, rows[1].Method)
	}
}

func TestClassFiles(t *testing.T) {
	t.Parallel()
	const header = "project,file_id,class,method,label,passing_runs\n"
	sources := gzipped(t, `{"file_id":"f","path":"p/A.java","source":"class A {}\r\n"}`)
	set := mustLoad(t, folderWith(t, "files.jsonl.gz", sources, "folds.csv", "project,fold\nx,2\n", "tests.csv", header+"x,f,p.A,m,non-flaky,0\n"), Options{})
	want := Row{Number: 1, Project: "x", Family: "x", Name: "p.A#m", Label: features.NonFlaky, Origin: features.Rerun, Fold: 2, Excluded: neverPassed,
		Weight: 1, Path: "p/A.java", Source: []byte("class A {}\n"), Method: "p.A#m", CarriageReturns: true}
	if !reflect.DeepEqual(set.Rows, []Row{want}) {
		t.Errorf("got %+v", set.Rows)
	}
	_, err := Load(folderWith(t, "files.jsonl.gz", sources, "tests.csv", header+"x,g,p.A,m,flaky,1\n"), Options{})
	if err == nil || !strings.Contains(err.Error(), `line 2: no source has the file_id "g"`) {
		t.Errorf("got %v", err)
	}
}

func TestFamiliesOnlyEverMerge(t *testing.T) {
	t.Parallel()
	projects := []string{"our-fork", "apache_hadoop", "ozone", "https://example.org/apache/hadoop.git", "a", "B", "c", "me/tool", "you/Tool", "d"}
	table := "project,family,code,label\n"
	for _, project := range projects {
		table += fmt.Sprintf("%s,%s,x,time\n", project, map[string]string{"c": "b"}[project])
	}
	added := fileWith(t, "project;family\nour-fork;ours\nApache_Hadoop;ours\na;b\n")
	var got []string
	for _, row := range mustLoad(t, fileWith(t, table), Options{Families: []string{added}}).Rows {
		got = append(got, row.Family)
	}
	if want := []string{"ours", "ours", "ours", "ours", "b", "b", "b", "tool", "tool", "d"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAFamilyDeclaredInOneSetHoldsInAll(t *testing.T) {
	t.Parallel()
	sets, err := LoadAll([]string{fileWith(t, "project,code,label\na,x,time\n"), fileWith(t, "project,family,code,label\na,b,x,time\n")}, Options{})
	if err != nil || sets[0].Rows[0].Family != "b" {
		t.Errorf("got %+v, %v", sets[0].Rows, err)
	}
}

func TestSample(t *testing.T) {
	t.Parallel()
	set := &Set{}
	for i := range 300 {
		row := Row{Number: i + 1, Project: "large", Label: features.NonFlaky, Origin: features.Rerun, Weight: 1}
		switch {
		case i < 10:
			row.Label = features.Flaky
		case i < 15:
			row.Project = "small"
		case i < 100:
			row.Origin = features.Reported
		}
		set.Rows = append(set.Rows, row)
	}
	numbers := func(size int, seed uint64) (kept []int) {
		weight := 0.0
		for _, row := range set.Sample(size, seed).Rows {
			kept, weight = append(kept, row.Number), weight+row.Weight
		}
		if len(kept) != 100+size || kept[99] != 100 || math.Abs(weight-300) > 1e-9 {
			t.Errorf("a sample of %d keeps %d rows that weigh %g", size, len(kept), weight)
		}
		return kept
	}
	small, large := numbers(20, 1), numbers(50, 1)
	if slices.ContainsFunc(small, func(n int) bool { return !slices.Contains(large, n) }) || slices.Equal(small, numbers(20, 2)) {
		t.Error("samples must nest within a seed, and differ between seeds")
	}
}

func FuzzParseRecords(f *testing.F) {
	f.Add([]byte(`[{"label":1}, {"label":"x"}]`))
	f.Add([]byte("{\"label\":null}\n\n{\"label\":2}"))
	f.Fuzz(func(t *testing.T, raw []byte) {
		records, _ := parseRecords(raw, rowColumns())
		for i, record := range records {
			if record.Line < 1 || i > 0 && record.Line < records[i-1].Line {
				t.Fatalf("record %d is on line %d", i, record.Line)
			}
		}
	})
}

func TestTooManyRowsAreRefused(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "tests.csv")
	if err := os.WriteFile(path, []byte("code,label\n"+strings.Repeat("a,0\n", maxRecords+1)), 0o644); err != nil {
		t.Fatal(err)
	}
	if _, err := Load(path, Options{}); err == nil || !strings.Contains(err.Error(), "tests.csv: has 200001 rows, above the limit") {
		t.Errorf("got %v", err)
	}
}
