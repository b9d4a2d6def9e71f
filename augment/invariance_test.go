package augment

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"neuroflake/datasets"
	"neuroflake/features"
	"neuroflake/internal/lang/languages"
	"neuroflake/internal/project/sourcetree"
	"neuroflake/internal/testutil/shareddata"
	"neuroflake/internal/testutil/tier"
	"neuroflake/model"
)

// These tests hold features and model to their promise: a form that the
// canonical form was built to remove changes nothing that a model sees.

// rowsPerSet keeps the suite quick, unless NEUROFLAKE_TEST_ROWS asks for more.
func rowsPerSet() int {
	if rows, err := strconv.Atoi(os.Getenv("NEUROFLAKE_TEST_ROWS")); err == nil && rows > 0 {
		return rows
	}
	return 25
}

func removedForms() []string {
	var forms []string
	for _, form := range Forms() {
		if form.Group != Surviving {
			forms = append(forms, form.Name)
		}
	}
	return forms
}

// stackedForms cover all the removed forms in few analyses.
var stackedForms = []string{"all-removable", "while-false+neutral-names+if-false+empty-try+unused-string+print+line-comment"}

// meaning lists all that is known about a test, apart from where it stands and how findings are worded.
func meaning(t *testing.T, test *features.Test) []string {
	t.Helper()
	lines := []string{fmt.Sprint("test ", test.ID, test.Framework, test.Disabled, test.Context)}
	for _, token := range test.Tokens {
		lines = append(lines, fmt.Sprint(token.Text, "/", token.Kind))
	}
	for _, edge := range test.Flow {
		lines = append(lines, fmt.Sprint("flow", edge))
	}
	var unordered []string
	for _, name := range test.Names {
		unordered = append(unordered, fmt.Sprint("name:", name.Text, "/", name.Scope))
	}
	for _, fact := range test.Facts {
		unordered = append(unordered, fmt.Sprintf("fact:%s/%s/%v/%s%v", fact.Rule, fact.Scope, fact.Strength, fact.State, fact.Polluters))
	}
	slices.Sort(unordered)
	return append(append(lines, unordered...), scores(t, test))
}

func scores(t *testing.T, test *features.Test) string {
	t.Helper()
	m, err := embeddedModel()
	if err != nil {
		t.Fatal(err)
	}
	p, err := m.Predict(t.Context(), test, nil)
	if err != nil {
		t.Fatal(err)
	}
	return fmt.Sprint("scores:", p.Risk, p.Class, p.Cause, p.Probabilities)
}

var embeddedModel = sync.OnceValues(model.Default)

// difference shows where two meanings part, or is empty.
func difference(want, got []string) string {
	if slices.Equal(want, got) {
		return ""
	}
	at := 0
	for at < min(len(want), len(got)) && want[at] == got[at] {
		at++
	}
	around := func(lines []string) string { return strings.Join(lines[max(0, at-5):min(len(lines), at+5)], " ") }
	return fmt.Sprintf("\n  was %s\n  now %s", around(want), around(got))
}

// meaningsOfTree perturbs every file, the code under test too. An empty form changes nothing.
func meaningsOfTree(t *testing.T, root, form string, seed uint64) [][]string {
	t.Helper()
	// Methods named test… count as tests under a superclass that is not in the tree.
	finder, err := languages.NewFinder(sourcetree.Options{Exclude: []string{"/Recorder.java"}})
	if err != nil {
		t.Fatal(err)
	}
	paths, _, err := finder.Find(t.Context(), root)
	if err != nil {
		t.Fatal(err)
	}
	builder := features.NewBuilder(features.Options{})
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if form != "" {
			source = []byte(apply(t, string(source), form, Options{Seed: seed}))
		}
		if _, err := builder.Add(path, source); err != nil {
			t.Fatal(err)
		}
	}
	index, err := builder.Build()
	if err != nil {
		t.Fatal(err)
	}
	meanings := make([][]string, index.Len())
	for i := range meanings {
		meanings[i] = meaning(t, index.Test(i))
	}
	if len(meanings) == 0 {
		t.Fatalf("no tests in %s", root)
	}
	// Tests on one line are ordered by id, so layout may reorder them.
	slices.SortStableFunc(meanings, func(a, b []string) int { return strings.Compare(a[0], b[0]) })
	return meanings
}

func checkTree(t *testing.T, root string, forms []string, seeds uint64) {
	want := meaningsOfTree(t, root, "", 0)
	for _, form := range forms {
		for seed := range seeds {
			got := meaningsOfTree(t, root, form, seed)
			if len(got) != len(want) {
				t.Fatalf("%s, seed %d: %d tests became %d", form, seed, len(want), len(got))
			}
			for i := range want {
				if diff := difference(want[i], got[i]); diff != "" {
					t.Errorf("%s, seed %d, %s:%s", form, seed, want[i][0], diff)
				}
			}
		}
	}
}

func TestFixturesKeepTheirMeaning(t *testing.T) {
	t.Parallel()
	checkTree(t, fixtures, removedForms(), 2)
}

func TestSourceTreeKeepsItsMeaning(t *testing.T) {
	t.Parallel()
	root := os.Getenv("NEUROFLAKE_TEST_TREE")
	if root == "" {
		t.Skip("set NEUROFLAKE_TEST_TREE to a Java repository")
	}
	checkTree(t, root, stackedForms, 1)
}

func TestPublicSetsKeepTheirMeaning(t *testing.T) {
	tier.Long(t)
	t.Parallel()
	for _, name := range []string{"flakebench", "flakycat", "idoft", "flakeflagger"} {
		t.Run(name, func(t *testing.T) {
			set, err := datasets.Load(shareddata.Path(t, "data", name), datasets.Options{})
			if err != nil {
				t.Fatal(err)
			}
			sample := rand.New(rand.NewPCG(1, 1)).Perm(len(set.Rows))
			for _, i := range sample[:min(len(sample), rowsPerSet())] {
				checkRow(t, &set.Rows[i])
			}
		})
	}
}

func checkRow(t *testing.T, row *datasets.Row) {
	analyse := func(source string) []string {
		test, err := features.Method(row.Path, []byte(source), row.Method, features.Options{})
		if err != nil {
			return []string{"no test"}
		}
		return meaning(t, test)
	}
	// After a syntax error, any change can alter how the parser recovers.
	if parsed, err := Parse(row.Source); err != nil || parsed.ErrorLine() > 0 {
		return
	}
	want := analyse(string(row.Source))
	forms := stackedForms
	if len(row.Source) > 4000 { // Large classes take one form each, in turn.
		forms = removedForms()[row.Number%len(removedForms()):][:1]
	}
	for _, form := range forms {
		perturbed := apply(t, string(row.Source), form, Options{Seed: 1, Label: row.Label, Method: row.Method})
		if diff := difference(want, analyse(perturbed)); diff != "" {
			t.Errorf("row %d, %s:%s", row.Number, form, diff)
		}
	}
}

// If the canonical form learns to remove one of these forms, the form must move to the Removable group.
func TestSurvivingFormsReachTheModel(t *testing.T) {
	t.Parallel()
	original := meaningsOfTree(t, fixtures, "", 0)
	for _, form := range Forms() {
		if form.Group == Surviving && slices.EqualFunc(original, meaningsOfTree(t, fixtures, form.Name, 1), slices.Equal) {
			t.Errorf("%s leaves no trace", form.Name)
		}
	}
}
