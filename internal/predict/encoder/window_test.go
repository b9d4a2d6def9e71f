package encoder

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"neuroflake/features"
	"neuroflake/internal/testutil/encodertest"
)

func TestWindowsKeepEverySubwordAndFit(t *testing.T) {
	tokenizer := must(loadTokenizer(encodertest.TinyCheckpoint(t, 1), false))
	words := []string{"$x", "$y", ";", "call", "(", "$" + strings.Repeat("z", 1200), strings.Repeat("q", 508)}
	random := rand.New(rand.NewPCG(1, 1))
	for round := range 60 {
		var text []string
		for range random.IntN(700) {
			choices := 1 + round%5 // Some rounds have only nodes, or no end of a statement.
			if random.IntN(200) == 0 {
				choices = len(words)
			}
			text = append(text, words[random.IntN(choices)])
		}
		test := testOf(strings.Join(text, " "))
		var got []int
		for _, window := range splitWindows(leavesOf(tokenizer, test.Tokens, test.Flow)) {
			s := newSequence(tokenizer, window)
			if len(s.ids) > maxSlots || len(s.ids)-s.code > maxNodes {
				t.Fatalf("round %d: %d slots, %d of them code", round, len(s.ids), s.code)
			}
			for _, id := range s.ids[1 : s.code-1] {
				got = append(got, int(id))
			}
		}
		if want := tokenizer.Append(nil, strings.ReplaceAll(strings.Join(text, " "), "$", "")); !slices.Equal(got, want) {
			t.Fatalf("round %d: the windows hold %d subwords of %d", round, len(got), len(want))
		}
	}
}

func TestWindowsAreEvenAndEndWithStatements(t *testing.T) {
	tokenizer := must(loadTokenizer(encodertest.TinyCheckpoint(t, 1), false))
	for statements, want := range map[int][]int{0: {0}, 102: {306}, 104: {156, 156}, 210: {210, 210, 210}} {
		test := testOf(strings.Repeat("x y ; ", statements)) // Five subwords a statement.
		var got []int
		for _, window := range splitWindows(leavesOf(tokenizer, test.Tokens, nil)) {
			got = append(got, len(window))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%d statements: windows of %v tokens, want %v", statements, got, want)
		}
	}
}

func TestSequenceHasGraphCodeBERTsLayout(t *testing.T) {
	tokenizer := must(loadTokenizer(encodertest.TinyCheckpoint(t, 1), false))
	test := testOf("$x ; $x")
	flow := append(test.Flow, features.Edge{From: -1, To: 1}, features.Edge{From: 1, To: 3})
	s := newSequence(tokenizer, leavesOf(tokenizer, test.Tokens, flow))

	if want := []int64{2, 3, 4, 5, 6, 7, 0, 0}; !slices.Equal(s.positions, want) {
		t.Errorf("positions = %v, want %v", s.positions, want)
	}
	var picture []byte
	for _, bias := range s.mask {
		picture = append(picture, map[float32]byte{0: '#', hidden: '.'}[bias])
	}
	want := "" +
		"########" + // <s>
		"#######." + // x
		"######.." + // ;
		"######.#" + // The space before x.
		"######.#" + // x
		"########" + // </s>
		".#......" + // The first x's node.
		"...##.#." // The second's.
	if string(picture) != want {
		t.Errorf("mask = %s, want %s", picture, want)
	}
	if got, want := s.mixture[7*8:], []float32{0, 0, 0, 0.5, 0.5, 0, 0, 0}; !slices.Equal(got, want) {
		t.Errorf("the last node is made of %v, want %v", got, want)
	}
}
