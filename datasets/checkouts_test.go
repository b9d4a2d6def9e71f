package datasets

import (
	"errors"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"neuroflake/features"
)

func TestListsOfFlakyTests(t *testing.T) {
	t.Parallel()
	plain := []Listed{{ID: "p.A#a", Label: features.Flaky}, {ID: "p.A$In#b", Label: features.Flaky}}
	for list, want := range map[string][]Listed{
		"\ufeff# known\r\np.A#a\r\n\r\n p.A$In.b[1: x.y, z] \r\n":                         plain,
		"test\np.A.a()\np.A$In::b\n":                                                      plain,
		"id,cause,file\np.A#a,time,./m/A.java\np.A#b,stable,\n":                           {{"p.A#a", "m/A.java", features.Time}},
		"test_name,module,flaky\np.A.a,,TRUE\np.A.no,,false\np.A$In.b,,1\np.A.never,,0\n": plain,
		"test,Is Flaky,cause\np.A.a,no,time\np.A.b,yes,time\n":                            {{"p.A#b", "", features.Time}},
		"test,category,module\np.A.a,NIO;OD-Vic,.\np.A.b,ID;NOD,m\np.A.c,concurrency,\n": {
			{"p.A#a", "", features.OrderDependency}, {"p.A#b", "m", features.Flaky}, {"p.A#c", "", features.Concurrency}},
	} {
		set := mustLoad(t, t.TempDir(), Options{FlakyList: fileWith(t, list)})
		if got := set.Checkouts[0].Listed; !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %v", list, got)
		}
	}
}

func TestBadCheckouts(t *testing.T) {
	t.Parallel()
	for want, files := range map[string][]string{
		"line 2: flaky is \"maybe\"":    {"flaky-tests.csv", "test,flaky\np.A#a,maybe\n"},
		"line 3: flaky is empty":        {"flaky-tests.csv", "test,flaky\np.A#a,yes\np.A#b,\n"},
		"lists no tests":                {"flaky-tests.txt", "# none yet\n"},
		"line 2: \"p.A#b,time\" is not": {"flaky-tests.csv", "p.A#a\np.A#b,time\n"},
		"not the name of a folder":      {"checkouts.csv", "project,test\n../up,p.A.a\n"},
		"has a folder here":             {"checkouts.csv", "project,test\na,p.A.a\n"},
		"listed at two commits":         {"checkouts.csv", "project,test,sha\na,p.A.a,1\na,p.A.b,2\n", "a/A.java", ""},
	} {
		if _, err := Load(folderWith(t, files...), Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := Load(t.TempDir(), Options{}); !errors.Is(err, ErrNotASet) {
		t.Errorf("a plain folder gave %v", err)
	}
	if _, err := Load(fileWith(t, "code,label\nx,time\n"), Options{FlakyList: "list"}); err == nil {
		t.Error("a list without a checkout was ignored")
	}
}

func TestAMissingCheckoutIsReported(t *testing.T) {
	t.Parallel()
	folder := folderWith(t, "checkouts.csv", "project,test\ndruid,p.A.a\ngone,p.A.a\n", "druid/A.java", "")
	set := mustLoad(t, folder, Options{})
	if len(set.Checkouts) != 1 || set.Checkouts[0].Family != "alibaba-druid" || len(set.Warnings) != 1 || !strings.Contains(set.Warnings[0], filepath.Join(folder, "gone")) {
		t.Errorf("got %+v", set)
	}
}
