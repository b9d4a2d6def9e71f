package repairs

import (
	"strings"
	"testing"

	"neuroflake/internal/core"
)

const mutatedClass = `{}
-- src/test/java/T.java --
IMPORTS
class T {
    static final String JSON = "{\"a\":" + "1}";
    void helper(int n) { assertTrue(n > 0); }
    @Test void test() {
BODY
    }
}
`

func TestMutants(t *testing.T) {
	t.Parallel()
	const jupiter, testNG, truth = "import static org.junit.jupiter.api.Assertions.*;", "import static org.testng.Assert.*;", "import static com.google.common.truth.Truth.assertThat;"
	for _, c := range []struct {
		imports, body string
		rewritten     bool
		want          string
	}{
		{"", `assertEquals("why", "a", f());`, false, `assertEquals("why", ("X" + "a"), f());`},
		{jupiter, `assertEquals(g(), f(), "why");`, false, `assertEquals(new Object(), f(), "why");`},
		{testNG, `assertEquals(f(), g(), "why");`, false, `assertEquals(f(), new Object(), "why");`},
		{"", `assertEquals(f(), 3);`, false, `assertEquals(f(), (3 + 1009));`},
		{"", `assertEquals(g(), f(), 0.5);`, false, `assertEquals((g()) + 2 * (0.5) + 1009, f(), 0.5);`},
		{"", `assertEquals(m.readTree(JSON), m.readTree(f(JSON)));`, true, `assertEquals(m.readTree(("{\"Xa\":" + "1}")), m.readTree(f(JSON)));`},
		{"", `assertEquals(xml("<a><b>c</b></a>"), xml(f()));`, true, `assertEquals(xml("<a><b>cX</b></a>"), xml(f()));`},
		{"", `assertEquals(Instant.parse("2024-01-01T00:00:00Z"), f());`, true, `assertEquals(Instant.parse("3024-01-01T00:00:00Z"), f());`},
		{"", `assertEquals(new User(1), f());`, false, `assertEquals(new Object(), f());`},
		{"", `assertEquals(list.get(0), f());`, true, `assertEquals(new Object(), f());`},
		{"", `assertTrue(a.equals(b));`, false, `assertTrue(!a.equals(b));`},
		{"", `assertTrue(all.contains(2));`, true, `assertTrue(all.contains((2 + 1009)));`},
		{"", `assertNotNull(f());`, false, `assertNotNull((Object) null);`},
		{"", `assertThat(f(), hasSize(2));`, false, `assertThat(f(), org.hamcrest.CoreMatchers.not(hasSize(2)));`},
		{"", `assertThat(f()).containsExactlyInAnyOrder(1, 2);`, true, `assertThat(f()).containsExactlyInAnyOrder((1 + 1009), 2);`},
		{truth, `assertThat(f()).isNull();`, false, `assertThat(f()).isNotNull();`},
		{"", `verify(m, timeout(9)).run();`, false, `verify(m, org.mockito.Mockito.timeout(100).times(1009)).run();`},
		{"", `ExpectedException e = null; e.expect(E.class); f(); fail();`, false, `e.expect(java.util.EmptyStackException.class);`},
		{"", `assertThrows(E.class, this::f);`, false, `assertThrows(java.util.EmptyStackException.class, this::f);`},
		{"", `try { f(); fail(); } catch (E e) { assertNull(e); }`, false, `try { if (false) { f(); } fail(); } catch (E e) { assertNull(e); }`},
		{"", `if (x) { assertNull(a); } assertFalse(b);`, false, `if (x) { assertNull(a); } assertFalse(!(b));`},
		{"", `helper(1);`, false, `void helper(int n) { assertTrue(!(n > 0)); }`},
		{"", `f();`, false, `if (true) throw new AssertionError();`},
	} {
		const file, placeholder = "src/test/java/T.java", "old();"
		source := strings.NewReplacer("IMPORTS", c.imports, "BODY", map[bool]string{false: c.body, true: placeholder}[c.rewritten]).Replace(mutatedClass)
		f, err := parseFixture("", source)
		if err != nil {
			t.Fatal(err)
		}
		var patch []core.Edit
		if at := strings.Index(f.files[file], placeholder); c.rewritten {
			patch = []core.Edit{{File: file, Start: at, End: at + len(placeholder), Text: c.body}}
		}
		mutants := Repairer{}.Mutants(&f.sources, patch, "T#test")
		if len(mutants) == 0 || mutants[0].Fallback || len(mutants) > 1 && !mutants[1].Fallback {
			t.Errorf("%s has the mutants %v, not one and its fallbacks", c.body, mutants)
		} else if got := f.patched(t, patch, mutants[0].Edits)[file]; !strings.Contains(got, c.want) {
			t.Errorf("want %s in\n%s", c.want, got)
		}
	}
}
