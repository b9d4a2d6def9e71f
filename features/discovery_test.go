package features

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

func TestDiscovery(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		files []string
		want  string // Ids; ! marks a disabled test and * a parameterised one.
	}{
		"JUnit 5": {[]string{"A.java", `package p; import org.junit.jupiter.api.*;
			class A { @Test void a() {} @ParameterizedTest void b(int i) {} @RepeatedTest(2) void c() {} @Disabled @Test void d() {} void helper() {}
			  @TestFactory Stream<DynamicTest> e() { return null; } @Test private void hidden() {}
			  @Nested class In { @Test void f() {} } class Forgotten { @Test void g() {} } @Disabled @Nested class Off { @Nested class Deep { @Test void h() {} } } }`},
			"p.A#a p.A#b* p.A#c p.A#d! p.A#e p.A#hidden! p.A$Forgotten#g! p.A$In#f p.A$Off$Deep#h!"},
		"JUnit 4": {[]string{"A.java", `import org.junit.*; @RunWith(Parameterized.class) public class A { @Test public void a() {} @Ignore @Test public void b() {} public void testNot() {} }`},
			"A#a* A#b!*"},
		"JUnit 3": {[]string{"A.java", `public class A extends Unseen { public void testA() {} void testB() {} public void testC(int i) {} public int testD() { return 0; } }`,
			"B.java", `public class B extends Plain { public void testNot() {} } class Plain {}`}, "A#testA"},
		"JDK superclass": {[]string{"A.java", `import java.util.TimerTask; import my.Error; class A extends Thread { public void testA() {} }
			class B extends TimerTask { public void testB() {} } class C extends Error { public void testC() {} }`}, "C#testC"},
		"TestNG": {[]string{"A.java", `import org.testng.annotations.*; @Test public class A { public void a() {} @BeforeMethod public void up() {} void b() {}
			@Test(enabled = false) public void c() {} @Test(dataProvider = "d") public void e(int i) {} @DataProvider public Object[][] d() { return null; } }`},
			"A#a A#c! A#e*"},
		"another framework's way to disable": {[]string{
			"A.java", `import org.junit.Test; import org.junit.jupiter.api.Disabled; @Disabled public class A { @Disabled @Test public void a() {} }`,
			"B.java", `import org.junit.jupiter.api.Test; import org.junit.Ignore; @Ignore class B { @Ignore @Test void a() {} }`,
			"C.java", `import org.testng.annotations.*; public class C { @org.junit.Ignore @Test public void a() {} @Ignore @Test public void b() {} }`,
			"D.java", `import org.junit.Ignore; public class D extends TestCase { @Ignore public void testA() {} } @Ignore class E extends TestCase { public void testA() {} }`,
			"F.java", `import org.junit.*; @Ignore @interface Off {} public class F { @Off @Test public void a() {} }`,
			"G.java", `import org.junit.rules.*; import org.junit.jupiter.api.*; @Disabled @interface Later {} class G { @Later @Test void a() {} }`},
			"A#a B#a C#a C#b! D#testA E#testA! F#a G#a!"},
		"TestNG class that is not enabled": {[]string{"A.java", `import org.testng.annotations.Test; @Test(enabled = false) public class A { @Test public void a() {} public void b() {} }`},
			"A#a A#b!"},
		"static without saying so": {[]string{"A.java", `import org.junit.jupiter.api.*; interface A { class In { @Test void a() {} } }
			class B { record R() { @Test void a() {} } @Nested abstract class Base {} class Sub extends Base { @Test void a() {} } }`},
			"A$In#a B$R#a B$Sub#a"},
		"escapes":       {[]string{"A.java", `package \u0070; class \u0041 { @T\u0065st v\u006fid caf\u00e9() {} // \u000a @Test void b() {}` + "\n}"}, "p.A#b p.A#café"},
		"module import": {[]string{"A.java", `import module org.junit.jupiter.api; class A { @Test private void a() {} }`}, "A#a!"},
		"composed": {[]string{"A.java", `class A { @Slow void a() {} @Loop void b() {} }`,
			"Slow.java", `@Tagged @interface Slow {} @org.junit.jupiter.api.Test @interface Tagged {} @Loop @interface Loop {}`}, "A#a"},
		"inherited": {[]string{"Base.java", `package p; import org.junit.jupiter.api.Test; public abstract class Base implements Contract { @Test void a() {} @Test void b() {} } interface Contract { @Test default void c() {} }`,
			"A.java", `package q; import p.Base; class A extends Base { @Override void b() {} }`}, "q.A#a q.A#c"},
		"overridden in JUnit 4": {[]string{"A.java", `import org.junit.Test; abstract class Base { @Test public void a() {} } class A extends Base { public void a() {} }`}, "A#a"},
		"lone base class":       {[]string{"A.java", `abstract class A { @Test void a() {} }`}, "A#a"},
		"cycle":                 {[]string{"A.java", `class A extends B { @Test void a() {} } class B extends A {}`}, "A#a B#a"},
		"bare":                  {[]string{"-", `@Test void a() { helper(); } void helper() {}`}, "#a"},
		"cut short":             {[]string{"A.java", "class A { @Test void a() {} @Test void b() { run(new Runnable() { public void run() { go(); }"}, "A#a A#b"},
		"newer syntax": {[]string{"A.java", `import module java.base; class A { A() { int x = 1; super(); }
			@Test void a() { switch (o) { case A.P(int x) -> f(); case final String s -> g(); } } @Test void b() {} }`}, "A#a A#b"},
	} {
		tests := project(t, Options{}, c.files...)
		var got []string
		for _, id := range slices.Sorted(maps.Keys(tests)) {
			marks := map[bool]string{true: "!"}[tests[id].Disabled] + map[bool]string{true: "*"}[tests[id].Parameterized]
			if len(tests[id].Tokens) == 0 {
				t.Errorf("%s: %s has no tokens", name, id)
			}
			got = append(got, id+marks)
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, strings.Join(got, " "), c.want)
		}
	}
}

func TestInheritedTestRunsTheSubclassFixtures(t *testing.T) {
	t.Parallel()
	test := project(t, Options{},
		"Base.java", "abstract class Base {\n abstract void prepare();\n @Before void up() { prepare(); }\n @Test void a() {}\n}",
		"A.java", "\nclass A extends Base {\n void prepare() {\n Thread.sleep(1); } }")["A#a"]
	fact := factOf(test, "fixed-sleep")
	if test.File != "A.java" || test.Line != 2 || test.Body != (Span{"Base.java", 4, 4}) || fact == nil || fact.Scope != InFixture || fact.Span.Line != 4 {
		t.Errorf("got %+v", test)
	}
	if want := []Span{{"Base.java", 3, 3}, {"A.java", 3, 4}}; !slices.Equal(test.Uses, want) {
		t.Errorf("uses %v, want %v", test.Uses, want)
	}
}

func TestImportsAreKnownWhileMethodsAreLowered(t *testing.T) {
	t.Parallel()
	test := project(t, Options{}, "A.java", `import org.junit.jupiter.api.Test;
		class A { @Test void a() { assertEquals("expected", f(), "message"); } }`)["A#a"]
	if !slices.ContainsFunc(test.Tokens, func(token Token) bool { return token.Text == `"expected"` }) {
		t.Errorf("JUnit 5's expected value was taken for the message: %v", test.Tokens)
	}
}

func TestMethodPicksByName(t *testing.T) {
	t.Parallel()
	source := []byte("package p; class A { void a() {} void b() {} class In { void b() {} } }")
	for name, want := range map[string]string{"": "p.A#a", "b": "p.A#b", "p.A$In#b": "p.A$In#b"} {
		if test, err := Method("A.java", source, name, Options{}); err != nil || test.ID != want {
			t.Errorf("%q: got %+v, %v", name, test, err)
		}
	}
	if _, err := Method("A.java", source, "c", Options{}); err == nil {
		t.Error("found a method that is not there")
	}
}

func TestInheritanceThatMultipliesTestsIsRefused(t *testing.T) {
	t.Parallel()
	var methods, subclasses strings.Builder
	for i := range 400 {
		fmt.Fprintf(&methods, "@Test void t%d() {}", i)
		fmt.Fprintf(&subclasses, "class C%d extends Base {}", i)
	}
	_, err := Extract("A.java", []byte("abstract class Base {"+methods.String()+"}"+subclasses.String()), Options{})
	if err == nil || !strings.Contains(err.Error(), "limit of 100000 tests") {
		t.Errorf("got %v", err)
	}
}
