package lang_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/smacker/go-tree-sitter/python"

	"neuroflake/internal/lang"
	"neuroflake/internal/lang/syntax"
)

// A grammar other than Java's shows that neither the tree nor the directives depend on that one.
func TestDirectivesFindTheirLineOfCode(t *testing.T) {
	t.Parallel()
	grammar := syntax.NewGrammar(python.GetLanguage(), syntax.Kinds{Comments: []string{"comment"}, Strings: []string{"string"}})
	tree, err := grammar.Parse([]byte(`# neuroflake:ignore-file - old
# see neuroflake:ignore

def test_a():  # neuroflake:ignore slow disk
    x = "# neuroflake:ignore text"
# neuroflake:ignore
`))
	if err != nil {
		t.Fatal(err)
	}
	var got []*lang.Directive
	for _, comment := range lang.Comments(tree, lang.CommentMarks{Leading: "#"}) {
		got = append(got, comment.Directive)
	}
	want := []*lang.Directive{{Verb: "ignore-file", Reason: "old", CodeLine: 4}, nil, {Verb: "ignore", Reason: "slow disk", CodeLine: 4}, {Verb: "ignore"}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestAnyKindOfSpaceServesInADirective(t *testing.T) {
	t.Parallel()
	grammar := syntax.NewGrammar(python.GetLanguage(), syntax.Kinds{Comments: []string{"comment"}})
	for _, space := range []string{"\u00a0", "\u202f", "\u3000", "\u200b", "\ufeff"} {
		for text, reason := range map[string]string{"#_neuroflake:_ignore_-_slow_": "slow", "#_neuroflake:ignore_-_": ""} {
			tree, err := grammar.Parse([]byte(strings.ReplaceAll(text, "_", space)))
			if err != nil {
				t.Fatal(err)
			}
			got := lang.Comments(tree, lang.CommentMarks{Leading: "#"})[0].Directive
			if got == nil || *got != (lang.Directive{Verb: "ignore", Reason: reason}) {
				t.Errorf("%s with %q: got %+v", text, space, got)
			}
		}
	}
}
