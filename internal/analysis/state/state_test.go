package state_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"neuroflake/features"
	"neuroflake/internal/testutil/archivetest"
)

// judged are the rules whose definite findings the scenarios list.
var judged = []string{"polluted-state", "missing-setup", "self-pollution", "leaked-mock", "fixed-port", "real-network"}

var expectation = regexp.MustCompile(`// want (.*)`)

func definiteRules(test *features.Test) string {
	var rules []string
	for _, finding := range test.Findings {
		if finding.Definite && slices.Contains(judged, finding.Rule) {
			rules = append(rules, finding.Rule)
		}
	}
	slices.Sort(rules)
	return strings.Join(slices.Compact(rules), " ")
}

// wantedRules returns what follows `// want` on a test's first line.
func wantedRules(files []txtar.File, test *features.Test) string {
	file := files[slices.IndexFunc(files, func(f txtar.File) bool { return f.Name == test.Body.File })]
	if match := expectation.FindStringSubmatch(strings.Split(string(file.Data), "\n")[test.Body.Line-1]); match != nil {
		return match[1]
	}
	return ""
}

func eachScenario(t *testing.T, check func(t *testing.T, files []txtar.File)) {
	t.Helper()
	paths, _ := filepath.Glob("testdata/*.txtar")
	if len(paths) == 0 {
		t.Fatal("there are no scenarios")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			check(t, txtar.Parse(text).Files)
		})
	}
}

func TestScenarios(t *testing.T) {
	t.Parallel()
	eachScenario(t, func(t *testing.T, files []txtar.File) {
		for _, test := range archivetest.Tests(t, "", files) {
			if got, want := definiteRules(test), wantedRules(files, test); got != want {
				t.Errorf("%s: got %q, want %q%s", test.ID, got, want, describe(test))
			}
		}
	})
}

func describe(test *features.Test) (text string) {
	for _, f := range test.Findings {
		text += fmt.Sprintf("\n\t%s %.2f at %s:%d: %s", f.Rule, f.Strength, f.Root.File, f.Root.Line, f.Message)
	}
	return text
}

func TestAnUnrelatedFileChangesNothing(t *testing.T) {
	t.Parallel()
	unrelated := txtar.File{Name: "AardvarkTest.java", Data: []byte(`class AardvarkTest {
		static int meals;
		static int eat() { return meals++; }
		@Test void eats() { System.setProperty("diet", "ants"); assertEquals(0, eat()); }
	}`)}
	eachScenario(t, func(t *testing.T, files []txtar.File) {
		alone, together := archivetest.Tests(t, "", files), archivetest.Tests(t, "", append(slices.Clip(files), unrelated))
		together = slices.DeleteFunc(together, func(test *features.Test) bool { return test.File == unrelated.Name })
		for i, test := range alone {
			if fmt.Sprint(test.Facts, test.Findings) != fmt.Sprint(together[i].Facts, together[i].Findings) {
				t.Errorf("%s had%s\nand now has%s", test.ID, describe(test), describe(together[i]))
			}
		}
	})
}

func TestVictimsShareTheRootCause(t *testing.T) {
	t.Parallel()
	const shop = "class Shop {\n static int vat = 20;\n static void setVat(int v) { vat = v; }\n static int price() { return 100 + vat; } }"
	const victims = "@Test void one() { assertEquals(120, Shop.price()); }\n@Test void two() { assertEquals(240, 2 * Shop.price()); }\n"
	for polluters, want := range map[string]string{
		"@Test void a() { Shop.setVat(0); }":                                    "Shop.setVat(0)",
		"@Test void a() { Shop.setVat(0); } @Test void b() { Shop.setVat(5); }": "vat",
	} {
		sources := map[string]string{"Shop.java": shop, "T.java": "class T {\n" + victims + polluters + "}"}
		tests := archivetest.Tests(t, "", []txtar.File{{Name: "Shop.java", Data: []byte(shop)}, {Name: "T.java", Data: []byte(sources["T.java"])}})
		for _, victim := range tests[:2] {
			if len(victim.Findings) != 1 {
				t.Fatalf("%s has%s", victim.ID, describe(victim))
			}
			if root := victim.Findings[0].Root; sources[root.File][root.Start:root.End] != want {
				t.Errorf("%s: the root is not %q:%s", victim.ID, want, describe(victim))
			}
		}
	}
}

// Code that does not compile, as while it is being edited, gives calls with too few arguments and names that mean something else.
func TestDamagedCodeIsStillAnalysed(t *testing.T) {
	t.Parallel()
	piece := regexp.MustCompile(`"[^"]*"|\w+(\.class)?|\([^()]*\)`)
	eachScenario(t, func(t *testing.T, files []txtar.File) {
		random, analysed := rand.New(rand.NewPCG(1, 2)), 0
		for range 8 {
			builder := features.NewBuilder(features.Options{})
			for _, file := range files {
				pieces := piece.FindAll(file.Data, -1)
				damaged := piece.ReplaceAllFunc(file.Data, func(old []byte) []byte {
					switch random.IntN(40) {
					case 0:
						return pieces[random.IntN(len(pieces))]
					case 1:
						return []byte("()")
					}
					return old
				})
				if _, err := builder.Add(file.Name, damaged); err != nil {
					t.Fatal(err)
				}
			}
			index, err := builder.Build()
			if err != nil {
				t.Fatal(err)
			}
			for i := range index.Len() {
				analysed += len(index.Test(i).Facts)
			}
		}
		if analysed == 0 {
			t.Error("the damage left nothing to analyse")
		}
	})
}

func TestStateThatCouldFailAWholeSuiteOnlyRanks(t *testing.T) {
	t.Parallel()
	for readers, want := range map[int]string{100: "polluted-state", 101: ""} {
		source := "class ModeTest { static int mode; @Test void changes() { mode = 1; }\n"
		for i := range readers {
			source += fmt.Sprintf("@Test void reads%d() { assertEquals(0, mode); }\n", i)
		}
		reader := archivetest.Tests(t, "", []txtar.File{{Name: "ModeTest.java", Data: []byte(source + "}")}})[1]
		if got := definiteRules(reader); got != want || len(reader.Findings) == 0 {
			t.Errorf("with %d readers, the definite findings are %q of %d, want %q", readers, got, len(reader.Findings), want)
		}
	}
}
