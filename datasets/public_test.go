package datasets

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"neuroflake/features"
	"neuroflake/internal/base/csvfile"
	"neuroflake/internal/testutil/shareddata"
	"neuroflake/internal/testutil/tier"
)

func sharedRecords(t *testing.T, file string, names ...string) []csvfile.Record {
	t.Helper()
	var columns []csvfile.Column
	for _, name := range names {
		columns = append(columns, csvfile.Column{Name: name, Required: true})
	}
	var records []csvfile.Record
	err := eachRecord(shareddata.Path(t, "data", file), columns, func(record csvfile.Record) error {
		records = append(records, record)
		return nil
	})
	if err != nil || len(records) == 0 {
		t.Fatalf("%s: %d records, %v", file, len(records), err)
	}
	return records
}

func mustLoad(t *testing.T, path string, options Options) *Set {
	t.Helper()
	set, err := Load(path, options)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

// linkedAlone returns a folder with only the named files of a shared set.
func linkedAlone(t *testing.T, set string, names ...string) string {
	t.Helper()
	folder := t.TempDir()
	for _, name := range names {
		if err := os.Symlink(shareddata.Path(t, "data", set, name), filepath.Join(folder, name)); err != nil {
			t.Skip(err)
		}
	}
	return folder
}

func TestPublicSets(t *testing.T) {
	t.Parallel()
	type counts struct{ rows, flaky, excluded, repaired int }
	for kind, want := range map[Kind]counts{FlakeBench: {8574, 280, 905, 0}, IDoFT: {3804, 3217, 0, 587}, FlakyCat: {451, 451, 0, 0}} {
		set := mustLoad(t, shareddata.Path(t, "data", string(kind)), Options{})
		got := counts{rows: len(set.Rows)}
		for _, row := range set.Rows {
			if row.Flaky() {
				got.flaky++
			}
			if row.Excluded != "" {
				got.excluded++
			}
			if row.Origin == features.Repaired {
				got.repaired++
			}
		}
		if got != want || set.Kind != kind {
			t.Errorf("%s: got %s %+v, want %+v", kind, set.Kind, got, want)
		}
	}
}

func TestBuiltInFamiliesEqualTheirSource(t *testing.T) {
	t.Parallel()
	table := builtInFamilies()
	for _, record := range sharedRecords(t, "projects.csv", "dataset", "project", "family") {
		if got := table.of(Kind(record.Get("dataset")), record.Get("project")); got != record.Get("family") {
			t.Errorf("%s in %s: got %s, want %s", record.Get("project"), record.Get("dataset"), got, record.Get("family"))
		}
	}
}

func TestBuiltInFlakeBenchListsEqualTheirSource(t *testing.T) {
	t.Parallel()
	listed := mustLoad(t, shareddata.Path(t, "data", "flakebench"), Options{})
	builtIn := &Set{Rows: make([]Row, len(listed.Rows))}
	for i, row := range listed.Rows {
		builtIn.Rows[i] = Row{Project: row.Project, Label: row.Label}
	}
	recogniseFlakeBench(builtIn)
	for i, want := range listed.Rows {
		if got := builtIn.Rows[i]; got.Fold != want.Fold || got.Excluded != want.Excluded {
			t.Fatalf("row %d: fold %d, excluded %q; want %d, %q", i+1, got.Fold, got.Excluded, want.Fold, want.Excluded)
		}
	}
	for i, record := range sharedRecords(t, "flakebench/upstream.csv", "path", "sha256", "commit") {
		file := flakeBenchFiles()[i]
		if file.sha256 != record.Get("sha256") || file.name != filepath.Base(record.Get("path")) {
			t.Errorf("fold %d is %+v", i+1, file)
		}
	}
}

func TestFlakeFlaggerWithBuiltInFolds(t *testing.T) {
	tier.Long(t)
	t.Parallel()
	set := mustLoad(t, linkedAlone(t, "flakeflagger", testsFile, "files.jsonl.gz"), Options{})
	folds := map[string]string{}
	for _, record := range sharedRecords(t, "flakeflagger/folds.csv", "project", "fold") {
		folds[record.Get("project")] = record.Get("fold")
	}
	excluded := 0
	for _, row := range set.Rows {
		if strconv.Itoa(row.Fold) != folds[row.Project] || row.Origin != features.Rerun {
			t.Fatalf("row %d: fold %d, origin %s", row.Number, row.Fold, row.Origin)
		}
		if row.Excluded == neverPassed {
			excluded++
		}
	}
	// The sample is pinned because published figures depend on it.
	sampled := len(set.Sample(DefaultNegatives, DefaultSampleSeed).Rows)
	if set.Kind != FlakeFlagger || len(set.Rows) != 19178 || excluded != 97 || sampled != 2915 {
		t.Errorf("%s: %d rows, %d never passed, %d sampled", set.Kind, len(set.Rows), excluded, sampled)
	}
}
