package syntax

import (
	"context"
	"strings"
	"testing"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/java"
)

var grammar = NewGrammar(java.GetLanguage(), Kinds{Comments: []string{"line_comment", "block_comment"}})

const sample = `package p;
class A { // first
  /* second */ int f(int x) { return x > 0 ? g("a\n", x) : -1; }
}`

// The C walk relies on struct layouts of the binding, so compare it with the binding's own walk.
func TestTreeEqualsTheBindings(t *testing.T) {
	t.Parallel()
	file, err := grammar.Parse([]byte(sample))
	if err != nil {
		t.Fatal(err)
	}
	root, err := sitter.ParseCtx(context.Background(), []byte(sample), java.GetLanguage())
	if err != nil {
		t.Fatal(err)
	}
	var compare func(got *Node, want *sitter.Node)
	compare = func(got *Node, want *sitter.Node) {
		if got.Kind != want.Type() || got.Named != want.IsNamed() || file.Text(got) != want.Content([]byte(sample)) || uint32(got.Line) != want.StartPoint().Row+1 {
			t.Fatalf("got %s %q, want %s", got.Kind, file.Text(got), want.Type())
		}
		next := 0
		for i := range int(want.ChildCount()) {
			if child := want.Child(i); !strings.HasSuffix(child.Type(), "comment") {
				compare(&got.Children[next], child)
				next++
			}
		}
		if next != len(got.Children) {
			t.Fatalf("%s has %d children, want %d", got.Kind, len(got.Children), next)
		}
	}
	compare(file.Root, root)
	if name := file.Text(file.Root.First("class_declaration").Child("body").Operand().Child("name")); name != "f" {
		t.Errorf("method name = %q", name)
	}
	if len(file.Comments) != 2 || file.Text(&file.Comments[0]) != "// first" || file.ErrorLine != 0 {
		t.Errorf("comments %v, error line %d", file.Comments, file.ErrorLine)
	}
}

func TestErrorLine(t *testing.T) {
	t.Parallel()
	for _, source := range []string{"class A {\n void f() {\n int x = 1 }\n}", "class A {\n void f() {\n ) ) }\n}"} {
		if file, err := grammar.Parse([]byte(source)); err != nil || file.ErrorLine != 3 {
			t.Errorf("%q: %+v, %v", source, file, err)
		}
	}
}

func TestLimits(t *testing.T) {
	t.Parallel()
	for want, source := range map[string]string{
		"nested deeper": "int x = " + strings.Repeat("(", MaxDepth) + "1" + strings.Repeat(")", MaxDepth) + ";",
		"larger than":   strings.Repeat(" ", MaxBytes+1),
	} {
		if _, err := grammar.Parse([]byte(source)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v, want %q", err, want)
		}
	}
}

func TestAParserThatRanOutOfTimeStartsAfresh(t *testing.T) {
	t.Parallel()
	p := grammar.parsers.New().(*parser)
	p.SetOperationLimit(1)
	if _, err := p.parse([]byte(strings.Repeat("class B { int x = 1; }\n", 100_000))); err == nil || !strings.Contains(err.Error(), "took longer than the limit") {
		t.Fatalf("error = %v", err)
	}
	p.SetOperationLimit(0)
	if file, err := p.parse([]byte(sample)); err != nil || file.ErrorLine != 0 || len(file.Comments) != 2 {
		t.Errorf("the next file: %+v, %v", file, err)
	}
}

func TestLeavesKeepStringsWhole(t *testing.T) {
	t.Parallel()
	file, err := NewGrammar(java.GetLanguage(), Kinds{Comments: []string{"block_comment"}, Strings: []string{"string_literal"}}).Parse([]byte(`f(/* c */ "a\n b");`))
	if err != nil {
		t.Fatal(err)
	}
	var leaves []string
	for leaf := range file.Leaves(file.Root) {
		leaves = append(leaves, file.Text(leaf))
	}
	if got := strings.Join(leaves, "|"); got != `f|(|"a\n b"|)|;` {
		t.Errorf("got %s", got)
	}
}
