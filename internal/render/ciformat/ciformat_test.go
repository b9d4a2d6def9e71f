package ciformat

import (
	"io"
	"slices"
	"strings"
	"testing"
)

func written(t *testing.T, write func(io.Writer) error) string {
	t.Helper()
	var out strings.Builder
	if err := write(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestEachLevelOfAnnotationHasItsOwnLimit(t *testing.T) {
	t.Parallel()
	predicted := Finding{Place: Place{File: "a,b.go", Line: 3, Message: "100%\n::error::x"}, Title: "a: b"}
	proven := Finding{Place: Place{Message: "no place"}, Title: "flake", Proven: true}
	r := &Report{Headline: "Done.", Findings: append(slices.Repeat([]Finding{predicted}, 12), proven)}
	want := strings.Repeat("::warning file=a%2Cb.go,line=3,title=a%3A b::100%25%0A::error::x\n", 10) +
		"::error title=flake::no place\n::notice title=neuroflake::Done. Not annotated: 2 more findings.\n"
	if got := written(t, r.WriteAnnotations); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestSARIFKeepsToItsLimit(t *testing.T) {
	t.Parallel()
	r := &Report{Findings: make([]Finding, maxSARIFResults+7)}
	if out := written(t, r.WriteSARIF); strings.Count(out, `"ruleIndex"`) != maxSARIFResults || !strings.Contains(out, "7 of the least important") {
		t.Errorf("%d results, and the cut is not reported", strings.Count(out, `"ruleIndex"`))
	}
}

func TestAProvenFindingIsMoreSevere(t *testing.T) {
	t.Parallel()
	r := &Report{Findings: []Finding{{Proven: true, Fingerprint: "f"}}}
	if out := written(t, r.WriteSARIF); !strings.Contains(out, `"level":"error"`) || !strings.Contains(out, `"partialFingerprints":{"neuroflakeTest/v1":"f"}`) {
		t.Errorf("SARIF: %s", out)
	}
	if out := written(t, r.WriteCodeQuality); !strings.Contains(out, `"severity": "major"`) {
		t.Errorf("Code Quality: %s", out)
	}
}
