package javasyntax

import (
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"neuroflake/internal/lang/syntax"
)

const modern = "testdata/Modern.java"

func readModern(t testing.TB) string {
	t.Helper()
	source, err := os.ReadFile(modern)
	if err != nil {
		t.Fatal(err)
	}
	return string(source)
}

func TestEveryFormOfJava8To25Parses(t *testing.T) {
	t.Parallel()
	source := readModern(t)
	file, err := Parse([]byte(source))
	if err != nil || file.ErrorLine != 0 || file.Source != source {
		t.Fatalf("error %v, or a syntax error on line %d", err, file.ErrorLine)
	}
	lines, found := strings.Split(source, "\n"), map[string]int{}
	file.Root.Walk(func(n *syntax.Node) bool {
		found[n.Kind]++
		if name := n.Child("name"); n.Is("method_declaration") {
			found[Unescape(file.Text(name))]++
			if !strings.Contains(lines[name.Line-1], " "+file.Text(name)+"(") {
				t.Errorf("%q is not on line %d", file.Text(name), name.Line)
			}
		}
		return true
	})
	for want, count := range map[string]int{"café": 1, "𝐀stral": 1, "currency€£": 1, "escapedKeyword": 1, "afterComment": 1,
		"explicit_constructor_invocation": 3, "asterisk": 2} {
		if found[want] != count {
			t.Errorf("found %s %d times, want %d", want, found[want], count)
		}
	}
}

func TestRealErrorsKeepTheirLine(t *testing.T) {
	t.Parallel()
	for _, line := range []string{"int x = ;", "int caf\ufffd;", "int a\u00a0b;", `int \u00g9;`, "void f(Object o) { switch (o) { case A.B(int x -> {} } }"} {
		file, err := Parse([]byte("class A { // \\u000a\nvoid f(String @N ... a) {}\n" + line + "\n}"))
		if err != nil || file.ErrorLine != 3 {
			t.Errorf("%s: line %d, %v", line, file.ErrorLine, err)
		}
	}
}

func TestAnEscapeThatEndsACommentIsSeenWithoutASyntaxError(t *testing.T) {
	t.Parallel()
	for comment, want := range map[string]bool{`// \u000d void f() {}`: true, `/* *\u002f void f() {} /* */`: true, `// \\u000a void f() {}`: false} {
		file, err := Parse([]byte(comment))
		if err != nil || (file.Root.First("method_declaration") != nil) != want {
			t.Errorf("%s: want a method: %t; error %v", comment, want, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	for member := range strings.SplitSeq(readModern(f), "\n\n") {
		f.Add(member)
	}
	f.Fuzz(func(t *testing.T, source string) {
		file, err := Parse([]byte(source))
		if err != nil || !utf8.ValidString(source) {
			return
		}
		file.Root.Walk(func(n *syntax.Node) bool {
			if line := 1 + strings.Count(source[:n.Start], "\n"); n.Start > n.End || int(n.End) > len(source) || int(n.Line) != line {
				t.Fatalf("%+v does not lie in %q", n, source)
			}
			return true
		})
	})
}
