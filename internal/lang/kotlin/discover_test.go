package kotlin_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"neuroflake/features"
)

const listedProject = "testdata/listed/"

// The comments in testdata/listed give the id of each test. A long test of front/cli compares them with Maven's reports.
func TestIDsAreThoseMarked(t *testing.T) {
	t.Parallel()
	sources := map[string]string{}
	var want, got []string
	for _, name := range []string{"Annotated.kt", "Specs.kt"} {
		source, err := os.ReadFile(listedProject + name)
		if err != nil {
			t.Fatal(err)
		}
		sources[name] = string(source)
		for line := range strings.Lines(string(source)) {
			if _, id, found := strings.Cut(strings.TrimSpace(line), "// id "); found {
				want = append(want, "listed."+id)
			}
		}
	}
	for _, test := range analyse(t, sources) {
		if test.Disabled {
			test.ID += " (disabled)"
		}
		got = append(got, test.ID)
	}
	slices.Sort(want)
	if slices.Sort(got); len(want) == 0 || !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestFrameworks(t *testing.T) {
	t.Parallel()
	for want, source := range map[string]string{
		"junit3":      "class A : junit.framework.TestCase() { fun testIt() {}\n fun helper() {} }",
		"junit4":      "import org.junit.Test\nclass A { @Test fun a() {} }",
		"junit5":      "import org.junit.jupiter.api.Test as Check\nclass A { @Check fun a() {} }",
		"testng":      "import org.testng.annotations.*\nclass A { @BeforeTest fun b() {}\n @Test fun a() {} }",
		"kotlin.test": "import kotlin.test.*\nclass A { @Test fun a() {} }",
		"kotest":      "import io.kotest.core.spec.style.*\nclass A : AnnotationSpec() { @Test fun a() {}\n fun testData() {} }",
	} {
		if tests := analyse(t, map[string]string{"A.kt": source}); len(tests) != 1 || tests[0].Framework != want {
			t.Errorf("%s: got %+v", want, tests)
		}
	}
}

func TestTestsAreInheritedBetweenTheLanguages(t *testing.T) {
	t.Parallel()
	var got []string
	for _, test := range analyse(t, map[string]string{
		"JavaBase.java": "package p; public abstract class JavaBase { @org.junit.Test public void fromJava() {} }",
		"InJava.java":   "package p; public class InJava extends KotlinBase {}",
		"Both.kt":       "package p\nclass InKotlin : JavaBase()\nabstract class KotlinBase { @org.junit.Test fun fromKotlin() {} }",
	}) {
		got = append(got, test.ID)
	}
	if want := []string{"p.InKotlin#fromJava", "p.InJava#fromKotlin"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTestsAroundASyntaxErrorAreFound(t *testing.T) {
	t.Parallel()
	builder := features.NewBuilder(features.Options{})
	info, err := builder.Add("A.kt", []byte("class A {\n@Test fun first() {}\n@Test fun broken() { val = }\n@Test fun last() {}\n}\n"))
	if err != nil || info.ErrorLine != 3 {
		t.Fatalf("error on line %d, %v", info.ErrorLine, err)
	}
	if index, err := builder.Build(); err != nil || index.Len() != 3 {
		t.Errorf("%d tests, %v", index.Len(), err)
	}
}
