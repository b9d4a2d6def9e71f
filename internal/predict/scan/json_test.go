package scan

import (
	"bytes"
	"io"
	"math"
	"os"
	"strings"
	"testing"

	"neuroflake/features"
)

const samplePath = "testdata/scan-v1.json"

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func asJSON(t testing.TB, d *Document) string {
	t.Helper()
	var out strings.Builder
	check(t, d.WriteJSON(&out))
	return out.String()
}

func sample(t *testing.T) *Document {
	t.Helper()
	d, err := ReadFile(samplePath)
	check(t, err)
	return d
}

func TestVersion1OpensAndLosesNothing(t *testing.T) {
	saved, err := os.ReadFile(samplePath)
	check(t, err)
	d, err := Read(strings.NewReader("\ufeff" + strings.ReplaceAll(string(saved), "\n", "\r\n")))
	check(t, err)
	if d.Rank(); asJSON(t, d) != string(saved) {
		t.Errorf("written again, the sample is\n%s", asJSON(t, d))
	}
}

func TestUnusableDocuments(t *testing.T) {
	for text, want := range map[string]string{
		``:                                  "not the output",
		`{"schema":1,"tests":[{"id":"a"`:    "not the output",
		`{"tests":[]}`:                      `no "schema"`,
		`{"schema":1,"results":[]}`:         `no "tests"`,
		`{"tests":{"new":1},"schema":2}`:    "upgrade",
		`{"schema":1,"tests":[{"line":1}]}`: "test 1 needs an id",
	} {
		if _, err := Read(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", text, err, want)
		}
	}
}

func TestObservedRunsRankAgain(t *testing.T) {
	d := sample(t)
	last := d.Tests[len(d.Tests)-1]
	d.Observe(func(test *Test) (*Observed, float64) {
		if test.ID == last.ID || test.Observed != nil {
			return &Observed{Runs: 4, Flakes: 2}, 0.9
		}
		return nil, 0
	})
	first := d.Tests[0]
	if first.ID != last.ID || first.Class != features.UnorderedCollections || first.Observed.StaticRisk != last.Risk || d.Summary.Findings != 3 {
		t.Errorf("first is %+v, of %+v", first, d.Summary)
	}
	if math.Abs(first.Probabilities.UnorderedCollections-0.72) > 1e-9 || d.Tests[1].Observed.Runs != 20 {
		t.Errorf("probabilities %+v; earlier runs %+v", first.Probabilities, d.Tests[1].Observed)
	}
}

func TestGates(t *testing.T) {
	for words, want := range map[string]string{
		"never": "", "any": "tests at risk: 2", "0.42": "or more: 1", "0.5": "", "0": "or more: 3",
		"order-dependency": ": 1", "unordered-collections": "", "concurrency": "",
		"skipped,stale,warning": "could not be analysed: 1; stale suppressions: 1; warnings: 1",
	} {
		gate, err := ParseGate(strings.Split(words, ","))
		check(t, err)
		if err := gate.Check(sample(t)); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", words, err, want)
		}
		if err := gate.Check(&Document{}); (err == nil) != (words == "never") {
			t.Errorf("%s over no tests gave %v", words, err)
		}
	}
	for _, word := range []string{"", "high", "50", "-1", "NaN", "non-flaky"} {
		if _, err := ParseGate([]string{word}); err == nil {
			t.Errorf("accepted %q", word)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add([]byte(`{"schema":1,"shard":{"index":1,"count":1},"summary":{"tests":1},"suppressions":[{}],"tests":[{"id":"a#b","risk":0.5}]}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		d, err := Read(bytes.NewReader(text))
		if err != nil {
			return
		}
		if merged, err := Merge([]Part{{"part", d}}); err == nil {
			check(t, merged.WriteJSON(io.Discard))
		}
		_, err = Read(strings.NewReader(asJSON(t, d)))
		check(t, err)
	})
}
