package gitlabels

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"neuroflake/datasets"
	"neuroflake/features"
	"neuroflake/internal/core"
	"neuroflake/internal/project/gitrepo"
)

// history builds a repository whose classes are given by the bodies of their methods.
type history struct {
	*testing.T
	repo    *gitrepo.Repo
	classes map[string]map[string]string
}

func newHistory(t *testing.T) *history {
	t.Parallel()
	h := &history{t, &gitrepo.Repo{Root: t.TempDir()}, map[string]map[string]string{
		"CartTest":  {"addsItems": "add();", "sendsMail": "send(); check();", "listsItems": "list();", "paysUp": "pay();"},
		"StockTest": {"counts": "count();"},
	}}
	h.git("init", "-q")
	h.commit("Start")
	return h
}

func (h *history) git(args ...string) {
	_, err := h.repo.Run(h.Context(), append([]string{"-c", "user.name=t", "-c", "user.email=t@example.com", "-c", "commit.gpgsign=false"}, args...)...)
	h.check(err)
}

func (h *history) check(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

// commit takes edits of the form "Class#method=body". A body may begin with a line of annotations. A method named helper is no test.
func (h *history) commit(subject string, edits ...string) {
	for _, edit := range edits {
		id, body, _ := strings.Cut(edit, "=")
		h.classes[core.ContainerOf(id)][core.NameOf(id)] = body
	}
	for class, methods := range h.classes {
		text := "import org.junit.*;\npublic class " + class + " {\n"
		for _, name := range slices.Sorted(maps.Keys(methods)) {
			at := strings.LastIndexByte(methods[name], '\n') + 1
			annotations, body := methods[name][:at], methods[name][at:]
			if name != "helper" {
				annotations += "@Test\n"
			}
			text += fmt.Sprintf("%spublic void %s() {\n%s\n}\n", annotations, name, body)
		}
		h.check(os.WriteFile(filepath.Join(h.repo.Root, class+".java"), []byte(text+"}\n"), 0o644))
	}
	h.git("add", ".")
	h.git("commit", "-q", "--allow-empty", "-m", subject)
}

func (h *history) mine(negatives int) *Result {
	result, err := Mine(h.Context(), h.repo, "HEAD", Options{Project: "shop", MaxTests: 3, Negatives: negatives})
	h.check(err)
	return result
}

// wantRows takes the rows as "name label basis", newest commit first.
func (h *history) wantRows(result *Result, want ...string) {
	h.Helper()
	var got []string
	for _, row := range result.Rows {
		got = append(got, fmt.Sprint(core.NameOf(row.Name), " ", row.Label, " ", row.Basis))
	}
	if !slices.Equal(got, want) {
		h.Errorf("got rows %q, want %q", got, want)
	}
}

func TestARepairGivesAPairThatTrainReads(t *testing.T) {
	h := newHistory(t)
	h.commit("Fix a flaky test", "CartTest#sendsMail=send(); awaitMail(); check();", "CartTest#addsItems=add( ); // Tidied.")
	result := h.mine(0)
	h.wantRows(result, "sendsMail async-wait changed", "sendsMail fixed changed")
	for _, name := range []string{"mined.jsonl", "mined.CSV", "mined.jsonl.gz"} {
		path := filepath.Join(t.TempDir(), name)
		h.check(Write(path, result.Rows))
		set, err := datasets.Load(path, datasets.Options{})
		h.check(err)
		for i, row := range set.Rows {
			test, err := features.Method(row.Path, row.Source, row.Method, features.Options{})
			h.check(err)
			waits := slices.ContainsFunc(test.Tokens, func(token features.Token) bool { return token.Text == "awaitMail" })
			if test.ID != "CartTest#sendsMail" || waits != (i == 1) || row.Flaky() == waits || len(set.Rows) != 2 {
				t.Errorf("%s: row %d is %s, labelled %s; it waits: %t", name, i, test.ID, row.Label, waits)
			}
		}
	}
}

func TestTheSubjectSinglesOutATest(t *testing.T) {
	h := newHistory(t)
	all := []string{"CartTest#addsItems=a();", "CartTest#sendsMail=b();", "CartTest#listsItems=c();", "CartTest#paysUp=d();"}
	h.commit("Fix flaky tests", all...)
	h.commit("Fix flaky paysUp", "CartTest#paysUp=e();", "CartTest#addsItems=f();")
	h.commit("Fix flaky StockTest.counts in the code under test")
	h.commit("Retry flaky downloads")
	result := h.mine(0)
	h.wantRows(result, "counts flaky named", "paysUp flaky named", "paysUp fixed named")
	if first, last := result.Commits[0].Passed, result.Commits[3].Passed; first != TooManyTests || last != NoTest {
		t.Errorf("passed over for %q and %q", first, last)
	}
}

func TestARepairedHelperLabelsItsCallers(t *testing.T) {
	h := newHistory(t)
	h.commit("Share code", "CartTest#helper=send();", "CartTest#sendsMail=helper();")
	h.commit("Fix flaky CartTest", "CartTest#helper=send(); sort();")
	h.wantRows(h.mine(0), "sendsMail unordered-collections affected", "sendsMail fixed affected")
}

func TestMutingIsNoRepairAndLeavesNoTrace(t *testing.T) {
	h := newHistory(t)
	h.commit("Ignore a flaky test", "CartTest#paysUp=@Ignore(\"flaky\")\npay();")
	h.wantRows(h.mine(0), "paysUp flaky changed")
	h.commit("Fix the flaky test", "CartTest#paysUp=pay(); settle();")
	result := h.mine(0)
	h.wantRows(result, "paysUp flaky changed", "paysUp fixed changed")
	if code := result.Rows[0].Code; strings.Contains(code, "Ignore") {
		t.Errorf("the marker gives the label away:\n%s", code)
	}
}

func TestOnlyARepairThatHeldCounts(t *testing.T) {
	h := newHistory(t)
	h.commit("Fix flaky paysUp", "CartTest#paysUp=first();")
	h.commit("Fix flaky paysUp again", "CartTest#paysUp=second();")
	h.commit("Merge an old branch badly", "CartTest#paysUp=first();")
	h.commit("Backport the fix of flaky paysUp", "CartTest#paysUp=second();")
	h.commit("Fix flaky addsItems", "CartTest#addsItems=third();")
	h.commit(`Revert "Fix flaky addsItems"`, "CartTest#addsItems=add();")
	result := h.mine(0)
	h.wantRows(result, "addsItems flaky named", "paysUp flaky named", "paysUp fixed named", "paysUp flaky named")
	if passed := result.Commits[2].Passed; passed != Repeat {
		t.Errorf("the backport was passed over for %q", passed)
	}
}

func TestNegativesAreNeverTouchedByAFix(t *testing.T) {
	h := newHistory(t)
	h.commit("Fix flaky paysUp", "CartTest#paysUp=a();", "CartTest#listsItems=b();")
	h.commit("Fix flaky addsItems", "CartTest#addsItems=c();")
	var negatives []string
	for _, row := range h.mine(10).Rows {
		if row.Label == Unlabelled {
			negatives = append(negatives, row.Name)
		}
	}
	if slices.Sort(negatives); !slices.Equal(negatives, []string{"CartTest#sendsMail", "StockTest#counts"}) {
		t.Errorf("got %q", negatives)
	}
}
