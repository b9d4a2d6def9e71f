package fixreport

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/fix"
	"neuroflake/internal/execute/hunt"
	"neuroflake/internal/testutil/tier"
)

const (
	hostile = "<script>x</script>\x1b[2J\ndiff --git a/evil b/evil"
	diff    = "diff --git a/A.java b/A.java\n--- a/A.java\n+++ b/A.java\n@@ -1,2 +1,2 @@\n a\r\n-b\r\n+<b>\x1b\r\n"
)

func sample() *fix.Report {
	report, root := fix.NewReport(), fix.Root{Cause: core.HashOrder, Place: hunt.Place{File: "A.java", Line: 2}, Message: hostile, ApplicationBug: true}
	report.Patches = []fix.Patch{{Root: root, Tests: []string{"A#a", hostile}, Description: hostile, Diff: diff, NeedlessQuarantine: []string{"A#a"},
		Checks: []fix.Check{{Name: fix.Compiles, Detail: hostile}},
		Changes: []fix.Change{{Path: "A.java", Name: "A.java", Before: []byte("a\r\n\U0001F600"), After: []byte("a\r\nc")},
			{Path: "B.java", Name: "B.java", Before: []byte("\xe9\nb\n"), After: []byte("\xe9\nc\n")}}}}
	report.Unfixed = []fix.Unfixed{{ID: hostile, Reason: hostile, Root: root, Advice: "Sort it.", Tried: []fix.Attempt{{Description: hostile, Failed: fix.Check{Name: fix.Suite, Detail: hostile}}}},
		{ID: "C#c", Reason: "it is broken"}}
	return report
}

func render(t *testing.T, format string, toTerminal bool) string {
	t.Helper()
	var text strings.Builder
	if err := Write(&text, format, sample(), toTerminal); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestTextIsADiffWithComments(t *testing.T) {
	t.Parallel()
	text, rest := render(t, "text", false), ""
	for line := range strings.Lines(text) {
		if line[0] != '#' && line != "\n" {
			rest += line
		}
	}
	if rest != diff || render(t, "diff", false) != diff {
		t.Errorf("without its comments the text is %q", rest)
	}
	for _, want := range []string{"1 verified patch cures 1 of 3 tests", "can leave the quarantine: A#a", "--production", `the check "suite"`, "To do: Sort it."} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in\n%s", want, text)
		}
	}
	if shown := render(t, "text", true); strings.ContainsAny(shown, "\x1b\r") {
		t.Errorf("a terminal gets control characters: %q", shown)
	}
}

func TestHTMLShowsTheDiffAsText(t *testing.T) {
	t.Parallel()
	if page := render(t, "html", false); strings.Contains(page, "<script") || !strings.Contains(page, `<span class="added">&#43;&lt;b&gt;`) ||
		!strings.Contains(page, `<span class="header">--- a/A.java</span>`) {
		t.Error(page)
	}
}

func TestSARIFCarriesTheEdits(t *testing.T) {
	t.Parallel()
	var log struct {
		Runs []struct {
			Results []struct {
				Fixes []struct {
					ArtifactChanges []struct{ Replacements json.RawMessage }
				}
			}
		}
	}
	if err := json.Unmarshal([]byte(render(t, "sarif", false)), &log); err != nil {
		t.Fatal(err)
	}
	results := log.Runs[0].Results
	if len(results) != 2 || results[1].Fixes != nil {
		t.Fatalf("got %+v", results)
	}
	for i, want := range []string{
		`[{"deletedRegion":{"endColumn":3,"endLine":2,"startColumn":1,"startLine":2},"insertedContent":{"text":"c"}}]`,
		`[{"deletedRegion":{"byteLength":2,"byteOffset":2},"insertedContent":{"binary":"Ywo="}}]`,
	} {
		if got := string(results[0].Fixes[0].ArtifactChanges[i].Replacements); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestSARIFMatchesItsSchema(t *testing.T) {
	t.Parallel()
	tier.Second(t)
	schema, err := jsonschema.NewCompiler().Compile("../../../.tools/sarif-2.1.0.json")
	if err != nil {
		t.Fatal(err)
	}
	log, err := jsonschema.UnmarshalJSON(strings.NewReader(render(t, "sarif", false)))
	if err == nil {
		err = schema.Validate(log)
	}
	if err != nil {
		t.Error(err)
	}
}
