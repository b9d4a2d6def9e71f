package kotlinsyntax

import (
	"slices"
	"testing"

	"neuroflake/internal/lang/syntax"
)

func textsOf(t *testing.T, source, kind string) (texts []string) {
	t.Helper()
	file, err := Parse([]byte(source))
	if err != nil || file.ErrorLine != 0 {
		t.Fatalf("%q: %v, or a syntax error", source, err)
	}
	file.Root.Walk(func(n *syntax.Node) bool {
		if n.Is(kind) {
			texts = append(texts, file.Text(n))
		}
		return true
	})
	return texts
}

func TestFormsThatTheGrammarLacks(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		source, kind string
		want         []string
	}{
		{"fun interface A { fun run() }", "function_declaration", []string{"fun run()"}},
		{"@A(1)\nclass B\n@C(2) class D", Annotation, []string{"@A(1)", "@C(2)"}},
		{"class A : B by b {\n fun f() {}\n}", "function_declaration", []string{"fun f() {}"}},
		{"fun f() {\n a()\n (b).c()\n}", "call_expression", []string{"a()", "(b).c()"}},
		{"fun f() { a().b = c || d }", "assignment", []string{"a().b = c || d"}},
		{"fun f() = when (a) {\n is B if ready -> 1\n else -> 2\n}", "when_entry", []string{"is B if ready -> 1", "else -> 2"}},
		{"val a = 0..<9", "range_expression", []string{"0..<9"}},
		{"context(log: Log)\nfun f() {}", "function_declaration", []string{"fun f() {}"}},
		{`val a = "x ${f("y")} $z"`, StringLiteral, []string{`"x ${f("y")} $z"`, `"y"`}},
		{`val a = $$"""$b $$c"""`, "simple_identifier", []string{"a", "c"}},
		{"val `a b` = value /* /* nested */ */", "simple_identifier", []string{"`a b`", "value"}},
		{"val a = b\n .catch { c }", "call_expression", []string{"b\n .catch { c }"}},
	} {
		if got := textsOf(t, c.source, c.kind); !slices.Equal(got, c.want) {
			t.Errorf("%q: got %q, want %q", c.source, got, c.want)
		}
	}
}

func TestWhatNeverEndsIsAnErrorOnItsFirstLine(t *testing.T) {
	t.Parallel()
	for _, open := range []string{`"a`, `"""a`, "'a", "`a", "1 /* a"} {
		if file, err := Parse([]byte("val a = 1\nval b = " + open + "\n\n")); err != nil || file.ErrorLine != 2 {
			t.Errorf("%s: %+v, %v", open, file, err)
		}
	}
}
