package javaedit

import (
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"neuroflake/internal/base/textfile"
	"neuroflake/internal/core"
	"neuroflake/internal/lang"
)

const testFile = "src/test/java/T.java"

func projectOf(files map[string]string, encoding textfile.Encoding) *Project {
	return Open(&lang.Sources{Files: slices.Sorted(maps.Keys(files)), Encoding: encoding, Read: func(path string) ([]byte, error) {
		if content, exists := files[path]; exists {
			return []byte(content), nil
		}
		return nil, fs.ErrNotExist
	}})
}

func edited(t *testing.T, source string, encoding textfile.Encoding, edit func(p *Patch, test *Node)) string {
	t.Helper()
	project := projectOf(map[string]string{testFile: source}, encoding)
	patch := project.NewPatch()
	edit(patch, project.Test("T#test"))
	edits, err := patch.Edits()
	if err != nil {
		t.Fatal(err)
	}
	result, err := core.ApplyEdits(testFile, []byte(source), edits)
	if err != nil {
		t.Fatal(err)
	}
	return string(result)
}

func TestAPatchKeepsHowTheFileIsSaved(t *testing.T) {
	t.Parallel()
	const before = "import java.util.Set;\n\n// Café\nclass T {\n  void test() {\n    f(\"é\");\n  }\n}\n"
	const after = "import java.util.List;\nimport java.util.Set;\n\n// Café\nclass T {\n  void test() {\n    if (x) {\n      List.of(\"é\");\n    }\n    f(\"é\");\n  }\n}\n"
	latin1, err := textfile.ParseEncoding("ISO-8859-1")
	if err != nil {
		t.Fatal(err)
	}
	inLatin1 := func(s string) string { s, _ = charmap.ISO8859_1.NewEncoder().String(s); return s }
	for name, c := range map[string]struct {
		save     func(string) string
		encoding textfile.Encoding
	}{
		"plain":              {save: func(s string) string { return s }},
		"CRLF":               {save: strings.NewReplacer("\n", "\r\n").Replace},
		"tabs":               {save: strings.NewReplacer("  ", "\t").Replace},
		"byte-order mark":    {save: func(s string) string { return "\uFEFF" + s }},
		"no last line end":   {save: strings.TrimSpace},
		"declared Latin-1":   {inLatin1, latin1},
		"undeclared Latin-1": {save: inLatin1},
		"UTF-16": {save: func(s string) string {
			s, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
			return s
		}},
		"braces on own lines": {save: strings.NewReplacer("test() {", "test()\n  {", "(x) {", "(x)\n    {").Replace},
	} {
		got := edited(t, c.save(before), c.encoding, func(p *Patch, test *Node) {
			p.Prepend(test.Body(), "if (x) {", "\t"+p.Type(test, "java.util.List")+".of("+test.Calls()[0].Argument(0).Code()+");", "}")
		})
		if want := c.save(after); got != want {
			t.Errorf("%s: got\n%q, want\n%q", name, got, want)
		}
	}
}

func TestImports(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ before, after, name string }{
		{"", "import a.b.New;\n\n", "New"},
		{"import a.b.Old;\n", "import a.b.New;\n", "New"},
		{"import a.b.*;\n", "import a.b.*;\n", "New"},
		{"import c.New;\n", "import c.New;\n", "a.b.New"},
		{"import z.Z;\n\nimport a.b.A;\nimport a.b.Z;\n", "import z.Z;\n\nimport a.b.A;\nimport a.b.New;\nimport a.b.Z;\n", "New"},
		{"import static z.Z.f;\n", "import static z.Z.f;\n\nimport a.b.New;\n", "New"},
	} {
		got := edited(t, c.before+"class T { void test() { Old.g(); } }", textfile.Encoding{}, func(p *Patch, test *Node) {
			p.Replace(test.Calls()[0].Receiver(), p.Type(test, "a.b.New"))
		})
		if want := c.after + "class T { void test() { " + c.name + ".g(); } }"; got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestThrows(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ exception, before, after string }{
		{"InterruptedException", "void test() { h(); } void h() { f(); }", "void test() throws InterruptedException { h(); } void h() throws InterruptedException { f(); }"},
		{"InterruptedException", "void test() throws E { f(); }", "void test() throws E, InterruptedException { f(); }"},
		{"Exception", "void test() throws E, F { f(); }", "void test() throws Exception { f(); }"},
		{"InterruptedException", "void test() { try { f(); } catch (Exception e) {} }", "void test() { try { f(); } catch (Exception e) {} }"},
		{"InterruptedException", "void test() { g(() -> f()); }", "void test() { g(() -> f()); }"},
	} {
		got := edited(t, "class T { "+c.before+" }", textfile.Encoding{}, func(p *Patch, test *Node) {
			if canThrow := p.Throws(test.Class().Calls("f")[0], "java.lang."+c.exception); canThrow == strings.Contains(c.before, "->") {
				t.Errorf("%s: got %v", c.before, canThrow)
			}
		})
		if got != "class T { "+c.after+" }" {
			t.Errorf("got %s, want %s", got, c.after)
		}
	}
}

func TestASpoiltPatchIsRefused(t *testing.T) {
	t.Parallel()
	project := projectOf(map[string]string{testFile: "class T { void test() { f(1); } }"}, textfile.Encoding{})
	call := project.Test("T#test").Calls()[0]
	for name, spoil := range map[string]func(*Patch){
		"overlap":      func(p *Patch) { p.Replace(call, "g()"); p.Replace(call.Argument(0), "2") },
		"syntax error": func(p *Patch) { p.Replace(call, "g(") },
		"missing node": func(p *Patch) { p.Replace(call.Argument(1), "2") },
	} {
		patch := project.NewPatch()
		spoil(patch)
		if _, err := patch.Edits(); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}

func TestLevel(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		file, text string
		want       int
	}{
		{"pom.xml", "<source>1.6</source>", 6},
		{"pom.xml", "<maven.compiler.release>17</maven.compiler.release>", 17},
		{"build.gradle", "sourceCompatibility = JavaVersion.VERSION_1_8", 8},
		{"build.gradle.kts", "languageVersion = JavaLanguageVersion.of(21)", 21},
		{testFile, "class T { Runnable r = () -> {}; }", 8},
		{testFile, "class T {}", 6},
	} {
		if got := projectOf(map[string]string{c.file: c.text}, textfile.Encoding{}).Level(); got != c.want {
			t.Errorf("%s: got %d", c.text, got)
		}
	}
}
