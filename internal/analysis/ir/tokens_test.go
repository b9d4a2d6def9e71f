package ir

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestPackedTokensComeBackTheSame(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	for size := range 50 {
		var tokens []Token
		var flow []Edge
		for range size {
			tokens = append(tokens, Token{Symbol(random.Uint32()), random.Int32(), TokenKind(random.IntN(int(Literal) + 1))})
			flow = append(flow, Edge{random.Int32(), random.Int32N(200)})
		}
		if gotTokens, gotFlow := Pack(tokens, flow).Unpack(); !slices.Equal(gotTokens, tokens) || !slices.Equal(gotFlow, flow) {
			t.Fatalf("packed %v and %v, got %v and %v", tokens, flow, gotTokens, gotFlow)
		}
	}
	if tokens, flow := Canonical("").Unpack(); len(tokens)+len(flow) > 0 {
		t.Errorf("the zero value holds %v and %v", tokens, flow)
	}
}
