package dtm

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"neuroflake/features"
)

// smallTable returns three async-wait documents and five non-flaky ones, in three projects.
func smallTable() []Document {
	var documents []Document
	for i, text := range []string{"sleep sleep server", "sleep latch", "sleep await server", "json map", "json map map server", "map value", "value server", "value"} {
		document := Document{Class: features.NonFlaky, Project: fmt.Sprint(i % 3)}
		if i < 3 {
			document.Class = features.AsyncWait
		}
		for word := range strings.FieldsSeq(text) {
			document.Terms = append(document.Terms, Term{Text: word, Weight: 1, Scope: features.InBody})
		}
		documents = append(documents, document)
	}
	return documents
}

// The values are those of scikit-learn 1.9.1's chi2, after TfidfVectorizer() and CountVectorizer(binary=True).
func TestStatisticsEqualScikitLearns(t *testing.T) {
	t.Parallel()
	for presence, want := range map[bool]map[string][2]float64{
		false: {"await": {1.20122948, 0.27307608}, "json": {0.7355106, 0.3911028}, "latch": {1.35050976, 0.24518902}, "map": {1.30164971, 0.25391211},
			"server": {0.05570151, 0.81342361}, "sleep": {3.37182862, 0.06632011}, "value": {1.47541198, 0.22449374}},
		true: {"await": {1.66666667, 0.1967056}, "json": {1.2, 0.27332168}, "latch": {1.66666667, 0.1967056}, "map": {1.8, 0.17971249},
			"server": {0.26666667, 0.60557662}, "sleep": {5, 0.02534732}, "value": {1.8, 0.17971249}},
	} {
		vocabulary := Mine(smallTable(), Options{TopK: 10, MaxP: 1, Presence: presence})
		tokens := slices.Concat(vocabulary[features.AsyncWait], vocabulary[features.NonFlaky])
		if len(tokens) != len(want) {
			t.Fatalf("presence %v: mined %v", presence, tokens)
		}
		for _, token := range tokens {
			if w := want[token.Text]; math.Abs(token.ChiSquare-w[0]) > 1e-7 || math.Abs(token.P-w[1]) > 1e-7 {
				t.Errorf("presence %v: %+v, want %v", presence, token, w)
			}
		}
	}
}

func TestFilters(t *testing.T) {
	t.Parallel()
	for want, options := range map[string]Options{
		"sleep await latch server": {TopK: 10, MaxP: 1},
		"sleep await":              {TopK: 2, MaxP: 1},
		"sleep":                    {TopK: 10, MaxP: 0.05},
		"sleep server":             {TopK: 10, MaxP: 1, MinProjects: 3},
	} {
		options.Presence = true
		var got []string
		for _, token := range Mine(smallTable(), options)[features.AsyncWait] {
			got = append(got, token.Text)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%+v: got %v, want %s", options, got, want)
		}
	}
}

func TestTerms(t *testing.T) {
	t.Parallel()
	test, err := features.Method("", []byte(`void t() { if (MAX_WAIT > 2) Thread.sleep(new HTTPServer2().delay); }`), "", features.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for want, terms := range map[string][]Term{
		"max|wait|max wait|thread|wait thread|sleep|thread sleep|httpserver2|sleep httpserver2|delay|httpserver2 delay": TokenTerms(test),
		"max|wait|max_wait|http|server|httpserver2|delay|sleep|thread|thread sleep":                                     NameTerms(test),
	} {
		var got []string
		for _, term := range terms {
			got = append(got, term.Text)
		}
		if strings.Join(got, "|") != want {
			t.Errorf("\n got %s\nwant %s", strings.Join(got, "|"), want)
		}
	}
}

func TestGroupingSumsDistinctTerms(t *testing.T) {
	t.Parallel()
	vocabulary := Vocabulary{features.AsyncWait: {{Text: "thread sleep"}, {Text: "zebra"}}, features.NonFlaky: {{Text: "equals"}}}
	terms := []Term{{Text: "thread sleep", Weight: 0.25}, {Text: "thread sleep", Weight: 1}, {Text: "zebra", Weight: 1}, {Text: "zebra", Weight: 1}, {Text: "equals", Weight: 1, Scope: features.InFixture}}
	got := map[string]float64{}
	for i, match := range vocabulary.Grouping().Vector(terms, "") {
		if match.Sum > 0 {
			got[Groups()[i].Name] = match.Sum
		}
	}
	if want := "map[any cause:2 other async-wait:1 waiting:1]"; fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}
