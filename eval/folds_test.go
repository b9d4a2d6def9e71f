package eval

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"neuroflake/datasets"
	"neuroflake/features"
	"neuroflake/internal/testutil/labeltest"
	"neuroflake/internal/testutil/shareddata"
	"neuroflake/internal/testutil/tier"
	"neuroflake/model"
)

func eightProjects() []labeltest.Row {
	return labeltest.Rows("ant", "bee", "cat", "dog", "eel", "fox", "gnu", "hen")
}

func loadPath(t *testing.T, path string) *datasets.Set {
	t.Helper()
	set, err := datasets.Load(path, datasets.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func loadRows(t *testing.T, name string, rows []labeltest.Row) *datasets.Set {
	t.Helper()
	return loadPath(t, labeltest.Table(t, name, rows))
}

func mustPrepare(t *testing.T, options Options, data *datasets.Set, extra ...*datasets.Set) *Corpus {
	t.Helper()
	corpus, err := Prepare(t.Context(), data, extra, options)
	if err != nil {
		t.Fatal(err)
	}
	return corpus
}

func mustFolds(t *testing.T, corpus *Corpus, split Split) []Fold {
	t.Helper()
	folds, err := corpus.Folds(split)
	if err != nil {
		t.Fatal(err)
	}
	return folds
}

// checkApart fails if a training example has the family or the canonical form of one of the rows.
func checkApart(t *testing.T, corpus *Corpus, train []model.Example, rows []*Sample) {
	t.Helper()
	digestOf := map[*features.Test]string{}
	for _, s := range slices.Concat(corpus.data, corpus.extra, slices.Collect(maps.Values(corpus.copies))) {
		digestOf[s.Test] = s.digest
	}
	families, digests := map[string]bool{}, map[string]bool{}
	for _, s := range rows {
		families[s.Family], digests[s.digest] = true, true
	}
	for _, example := range train {
		if families[example.Family] || digests[digestOf[example.Test]] {
			t.Fatalf("%s of %s in %s is on both sides", example.Test.ID, example.Family, example.Set)
		}
	}
	if len(train) == 0 {
		t.Fatal("nothing is left to train on")
	}
}

// disguised returns rows under another project's name, laid out anew and with their locals renamed.
func disguised(project string, rows []labeltest.Row) []labeltest.Row {
	rows = slices.Clone(rows)
	for i := range rows {
		rows[i].Project = project
		rows[i].Code = strings.NewReplacer("; ", "; // copied\n", "worker", "thread", "now", "instant").Replace(rows[i].Code)
	}
	return rows
}

func TestNoFamilyOrDuplicateIsOnBothSides(t *testing.T) {
	t.Parallel()
	rows := eightProjects()
	relatives := labeltest.Rows("fork")
	for i := range relatives {
		relatives[i].Project = "someone/Ant"
	}
	data := loadRows(t, "data", rows)
	extra := loadRows(t, "extra", slices.Concat(relatives, disguised("stranger", rows[12:17]), labeltest.Rows("yak")))
	for _, options := range []Options{{}, {Augment: true, Features: features.Options{Raw: true}}} {
		corpus := mustPrepare(t, options, data, extra)
		for seed := range uint64(5) {
			held, related, duplicates := 0, 0, 0
			for _, fold := range mustFolds(t, corpus, Split{Seed: seed}) {
				checkApart(t, corpus, fold.Train, fold.Test)
				held, related, duplicates = held+len(fold.Test), related+fold.side.related, duplicates+fold.side.duplicates
				if copied := slices.ContainsFunc(fold.Train, func(e model.Example) bool { return e.Copy }); copied != options.Augment {
					t.Errorf("augmentation is %v, and there are copies: %v", options.Augment, copied)
				}
			}
			if held != len(rows) || related != len(relatives) || duplicates != 5 {
				t.Errorf("seed %d holds out %d rows, and drops %d relatives and %d duplicates", seed, held, related, duplicates)
			}
		}
	}
}

func TestInnerFoldsNeverSeeTheirOuterFold(t *testing.T) {
	t.Parallel()
	rows := eightProjects()
	data := loadRows(t, "data", slices.Concat(rows, disguised("ibis", rows[:5])))
	for i := range data.Rows {
		data.Rows[i].Fold = i/18%4 + 1 // Some families straddle two folds.
	}
	corpus := mustPrepare(t, Options{}, data, loadRows(t, "extra", labeltest.Rows("yak", "zebu", "cat")))
	outer, inner := mustFolds(t, corpus, Split{}), mustFolds(t, corpus, Split{Inner: true})
	if len(inner) != 12 {
		t.Fatalf("got %d inner folds", len(inner))
	}
	for _, fold := range inner {
		var validation []model.Example
		for _, s := range fold.Test {
			validation = append(validation, s.example())
		}
		checkApart(t, corpus, fold.Train, fold.Test)
		checkApart(t, corpus, slices.Concat(fold.Train, validation), outer[fold.Outer-1].Test)
	}
}

func TestDealingIsSeededAndStratified(t *testing.T) {
	t.Parallel()
	// Four projects have a concurrency test, and the other four only stable ones.
	rows := slices.DeleteFunc(eightProjects(), func(row labeltest.Row) bool { return row.Project > "dog" && row.Label != features.NonFlaky })
	samples := mustPrepare(t, Options{}, loadRows(t, "data", rows)).data
	first := deal(samples, Split{Seed: 1})
	for seed := range uint64(20) {
		folds := deal(samples, Split{Seed: seed})
		if got := slices.Sorted(slices.Values([]int{folds["ant"], folds["bee"], folds["cat"], folds["dog"]})); !slices.Equal(got, []int{1, 2, 3, 4}) {
			t.Errorf("seed %d deals %v", seed, folds)
		}
	}
	slices.Reverse(samples)
	if !reflect.DeepEqual(first, deal(samples, Split{Seed: 1})) || reflect.DeepEqual(first, deal(samples, Split{Seed: 2})) {
		t.Error("the folds must depend on the seed, and not on the order of the rows")
	}
}

func TestOneProjectIsSplitOnlyOnRequest(t *testing.T) {
	t.Parallel()
	corpus := mustPrepare(t, Options{}, loadRows(t, "data", labeltest.Rows("ant")), loadRows(t, "extra", labeltest.Rows("Ant", "yak")))
	for split, want := range map[Split]string{
		{}:                                       "at least two project families",
		{Scheme: Published}:                      "no published folds",
		{Scheme: ByClass, Count: 2, Inner: true}: "at least 3 folds",
	} {
		if _, err := corpus.Folds(split); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v", split, err)
		}
	}
	for _, fold := range mustFolds(t, corpus, Split{Scheme: ByClass}) {
		// The other three folds, and yak; the extra rows of the same family stay out.
		if len(fold.Test) != 3 || len(fold.Train) != 9+labeltest.PerProject {
			t.Errorf("fold %d holds out %d and trains on %d", fold.Number, len(fold.Test), len(fold.Train))
		}
	}
}

func TestFlakeBenchIsApartFromFlakyCatAndGivesItsLabelAway(t *testing.T) {
	tier.Long(t)
	t.Parallel()
	corpus := mustPrepare(t, Options{}, loadPath(t, shareddata.Path(t, "data", "flakebench")), loadPath(t, shareddata.Path(t, "data", "flakycat")))
	var sizes []int
	for _, fold := range mustFolds(t, corpus, Split{}) {
		checkApart(t, corpus, fold.Train, fold.Test)
		sizes = append(sizes, len(fold.Test))
	}
	if !slices.Equal(sizes, []int{2229, 2181, 2199, 1965}) {
		t.Errorf("the folds hold %v rows", sizes)
	}
	leaks, err := corpus.CheckLeaks(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if layout, metadata := leaks.Findings[0], leaks.Findings[1]; !layout.Flagged || layout.AUC != 1 || !metadata.Flagged || metadata.Traces[0].Name != "id" {
		t.Errorf("got %+v", leaks.Findings[:2])
	}
}

func TestRowsThatShareAFileAreAnalysedAsIfAlone(t *testing.T) {
	t.Parallel()
	source := []byte(`package p; class A { static int n; @Test void reads() { assertEquals(0, n); } @Test void writes() { n++; } void helper() { go(); } }`)
	set := &datasets.Set{Name: "shared"}
	for _, method := range []string{"p.A#reads", "p.A#writes", "p.A#helper"} {
		set.Rows = append(set.Rows, datasets.Row{Label: features.Flaky, Path: "A.java", Source: source, Method: method})
	}
	for _, s := range mustPrepare(t, Options{}, set).data {
		if alone, err := features.Method(s.Path, source, s.Method, features.Options{}); err != nil || !reflect.DeepEqual(s.Test, alone) {
			t.Errorf("%s: got %+v, want %+v, %v", s.Method, s.Test, alone, err)
		}
	}
}
