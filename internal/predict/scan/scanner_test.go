package scan

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"neuroflake/internal/project/sourcetree"
	"neuroflake/model"
)

const example = "../../../examples/shop"

func symbolic(t testing.TB) Scanner {
	t.Helper()
	m, err := model.Default()
	check(t, err)
	return Scanner{Scorer: Scorer{Model: m}}
}

func exampleInput(t testing.TB) *Input {
	t.Helper()
	input, err := Find(t.Context(), []string{example + "/src"}, nil, sourcetree.Options{})
	check(t, err)
	return input
}

// sources makes an input from paths and contents in turn.
func sources(pairs ...string) *Input {
	input := &Input{}
	for pair := range slices.Chunk(pairs, 2) {
		input.Add(Source{Path: pair[0], Content: []byte(pair[1])})
	}
	return input
}

func scanned(t testing.TB, s Scanner, input *Input) *Document {
	t.Helper()
	d, err := s.Scan(t.Context(), input)
	check(t, err)
	return d
}

func TestResultDoesNotDependOnOrderOrJobs(t *testing.T) {
	s, input := symbolic(t), exampleInput(t)
	want := scanned(t, s, input)
	if len(want.Tests) != 10 || !slices.IsSortedFunc(want.Tests, func(a, b Test) int { return compareTests(&a, &b) }) {
		t.Fatalf("the example gave\n%s", asJSON(t, want))
	}
	random := rand.New(rand.NewPCG(3, 4))
	for s.Jobs = 1; s.Jobs <= 8; s.Jobs *= 2 {
		random.Shuffle(len(input.Sources), func(i, j int) { input.Sources[i], input.Sources[j] = input.Sources[j], input.Sources[i] })
		if got := asJSON(t, scanned(t, s, input)); got != asJSON(t, want) {
			t.Fatalf("%d jobs gave\n%s", s.Jobs, got)
		}
	}
}

func TestBadFilesAreListedAndDoNotStopTheScan(t *testing.T) {
	input := sources("Good.java", "class Good { @Test void works() {} }",
		"Broken.java", "class Broken { @Test void first() {}\n int x = ; @Test void second() {} }",
		"Binary.java", strings.Repeat("\x00\x01\x00\x00\x00", 100),
		"Deep.java", "class Deep { int x = "+strings.Repeat("(", 6000)+"1"+strings.Repeat(")", 6000)+"; }",
		"Huge.java", strings.Repeat(" ", 8<<20+1),
		"Empty.java", "",
		"Other.groovy", "class Other")
	input.Sources = append(input.Sources, Source{Path: "Vanished.java"})
	d := scanned(t, symbolic(t), input)
	if len(d.Tests) != 3 || len(d.Warnings) != 1 || d.Warnings[0].Line != 2 {
		t.Errorf("%d tests, warnings %v", len(d.Tests), d.Warnings)
	}
	want := [][2]string{{"Binary.java", "not a text file"}, {"Deep.java", "nested deeper"}, {"Huge.java", "8 MiB"}, {"Other.groovy", "Groovy"}, {"Vanished.java", ""}}
	if !slices.EqualFunc(d.Skipped, want, func(s Skipped, w [2]string) bool { return s.File == w[0] && strings.Contains(s.Reason, w[1]) }) {
		t.Errorf("skipped %v", d.Skipped)
	}
}

func TestAPanicBecomesAnError(t *testing.T) {
	if err := guarded(func() error { panic("odd source") }); !errors.As(err, new(panicError)) {
		t.Errorf("got %v", err)
	}
}

func TestACancelledScanGivesNoDocument(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	s := symbolic(t)
	s.Progress = func(string, int, int) { cancel() }
	if d, err := s.Scan(ctx, exampleInput(t)); d != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, %v", d, err)
	}
}

const suppressed = `class A {
	// neuroflake:ignore above
	/** Documentation. */

	@Test void above() { Thread.sleep(5000); assertTrue(new Server(8080).isUp()); }
	@Test void neighbour() {}
	@Test void inside() {
		run(); /* neuroflake: ignore -- inside */
	}
	@Test void trailing() {} // neuroflake:ignore: trailing
	@Test void next() { String s = "// neuroflake:ignore in a string"; }
	// neuroflake:ignore
	@Test void noReason() {}
	// Write neuroflake:ignore to accept a risk.
	// neuroflake:disable typo
	@Test void prose() {}
	// neuroflake:ignore covers nothing
	void helper() {}
}`

func TestSuppressions(t *testing.T) {
	d := scanned(t, symbolic(t), sources("A.java", suppressed, "B.java", "/*\n * neuroflake:ignore-file whole\n */\nclass B { @Test void whole() {} }"))
	needed := map[string]bool{}
	for _, test := range d.Tests {
		_, want, _ := strings.Cut(test.ID, "#")
		if !slices.Contains([]string{"above", "inside", "trailing", "whole"}, want) {
			want = ""
		}
		if needed[want] = test.AtRisk(); test.Suppressed != want {
			t.Errorf("%s is suppressed by %q, want %q", test.ID, test.Suppressed, want)
		}
	}
	for _, s := range d.Suppressions {
		if s.Stale == needed[s.Reason] {
			t.Errorf("%+v, though needed is %t", s, needed[s.Reason])
		}
	}
	if len(d.Suppressions) != 5 || len(d.Warnings) != 2 || d.Warnings[0].Line != 12 || d.Warnings[1].Line != 15 {
		t.Errorf("suppressions %v, warnings %v", d.Suppressions, d.Warnings)
	}
}

func FuzzDirectives(f *testing.F) {
	f.Add(suppressed)
	s := symbolic(f)
	f.Fuzz(func(t *testing.T, source string) {
		for _, skipped := range scanned(t, s, sources("A.java", source)).Skipped {
			if strings.Contains(skipped.Reason, "internal error") {
				t.Error(skipped.Reason)
			}
		}
	})
}

func shards(t *testing.T, input *Input, count int) (parts []Part) {
	for index := 1; index <= count; index++ {
		s := symbolic(t)
		s.Shard = &Shard{Index: index, Count: count}
		saved, err := Read(strings.NewReader(asJSON(t, scanned(t, s, input))))
		check(t, err)
		parts = append(parts, Part{fmt.Sprint("part", index), saved})
	}
	return parts
}

func TestMergedShardsEqualTheWholeScan(t *testing.T) {
	input := exampleInput(t)
	input.Add(Source{Path: "A.java", Content: []byte(suppressed)})
	input.Add(Source{Path: "K.groovy", Content: nil})
	want := asJSON(t, scanned(t, symbolic(t), input))
	for _, count := range []int{1, 3, 25} {
		parts := shards(t, input, count)
		slices.Reverse(parts)
		merged, err := Merge(parts)
		check(t, err)
		if got := asJSON(t, merged); got != want {
			t.Errorf("%d shards gave\n%s\nwant\n%s", count, got, want)
		}
	}
}

func TestMergeRefusesWhatIsNotOneScan(t *testing.T) {
	three := shards(t, sources("A.java", suppressed), 3)
	edited := shards(t, sources("A.java", suppressed+" "), 3)
	for want, parts := range map[string][]Part{
		"missing shard 2/3":      {three[0], three[2]},
		"missing shard 2/3, 3/3": {three[0]},
		"both shard 1/3":         {three[0], three[1], three[2], three[0]},
		"other sources":          {three[0], three[1], edited[2]},
		"one of 2 shards":        {three[0], shards(t, sources("A.java", suppressed), 2)[1]},
		"not a shard":            {{"whole", sample(t)}, three[0]},
	} {
		if _, err := Merge(parts); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestShardsNeverMove(t *testing.T) {
	// The first 8 bytes of SHA-256("abc") are 0xba7816bf8f01cfea, which is 10 modulo 16.
	if !(&Shard{Index: 11, Count: 16}).Holds("abc") {
		t.Error("the assignment changed")
	}
	for _, text := range []string{"0/2", "3/2", "1", "a/b", "1/0", "1/2/3", "1/99999"} {
		if _, err := ParseShard(text); err == nil {
			t.Errorf("accepted %q", text)
		}
	}
}
