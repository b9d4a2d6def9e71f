package encoder

import (
	"slices"
	"strings"

	"neuroflake/features"
)

const (
	// maxSlots is the longest sequence that the models were pretrained on, and maxNodes GraphCodeBERT's share of it for nodes.
	maxSlots = 512
	maxNodes = 128
	// windowRoom is what <s> and </s> leave for subwords and nodes.
	windowRoom = maxSlots - 2
)

// Windows shows what the model is given for a test, for comparison with other implementations:
// for each window, the indices of its tokens and the ids of its slots.
func (e *Encoder) Windows(test *features.Test) (tokens [][]int, ids [][]int64, err error) {
	engine, err := e.load()
	if err != nil {
		return nil, nil, err
	}
	for _, window := range splitWindows(leavesOf(engine.tokenizer, test.Tokens, e.flowOf(test))) {
		indices := make([]int, len(window))
		for i, l := range window {
			indices[i] = l.token
		}
		tokens, ids = append(tokens, indices), append(ids, newSequence(engine.tokenizer, window).ids)
	}
	return tokens, ids, nil
}

// leaf is a canonical token as subwords, or a part of one that no window could hold whole.
type leaf struct {
	token int // Its index in the test.
	ids   []int
	// node says that it takes part in the data flow, and so has a slot of its own.
	node bool
	// sources lists the tokens that its value comes from.
	sources       []int
	endsStatement bool
}

func (l leaf) slots() int {
	if l.node {
		return len(l.ids) + 1
	}
	return len(l.ids)
}

// leavesOf encodes each token alone, with a space before all but the first, as GraphCodeBERT does.
func leavesOf(tokenizer *tokenizer, tokens []features.Token, flow []features.Edge) []leaf {
	sources, inFlow := make([][]int, len(tokens)), make([]bool, len(tokens))
	for _, edge := range flow {
		if min(edge.From, edge.To) >= 0 && max(edge.From, edge.To) < len(tokens) {
			sources[edge.To] = append(sources[edge.To], edge.From)
			inFlow[edge.From], inFlow[edge.To] = true, true
		}
	}
	leaves := make([]leaf, 0, len(tokens))
	for i, token := range tokens {
		text := token.Text
		if i > 0 {
			text = " " + text
		}
		endsStatement := len(token.Text) == 1 && strings.Contains(";{}", token.Text)
		for ids := range slices.Chunk(tokenizer.Append(nil, text), windowRoom-1) {
			leaves = append(leaves, leaf{i, ids, inFlow[i], sources[i], endsStatement})
			inFlow[i] = false
		}
	}
	return leaves
}

// splitWindows divides leaves among windows of about equal size, so that none is a
// scrap without context. Every leaf is in exactly one, and an empty test has one empty window.
func splitWindows(leaves []leaf) [][]leaf {
	remaining := 0
	for _, l := range leaves {
		remaining += l.slots()
	}
	var windows [][]leaf
	for len(leaves) > 0 || windows == nil {
		count := max(1, (remaining+windowRoom-1)/windowRoom)
		end := windowEnd(leaves, remaining/count)
		for _, l := range leaves[:end] {
			remaining -= l.slots()
		}
		windows, leaves = append(windows, leaves[:end]), leaves[end:]
	}
	return windows
}

// windowEnd returns how many leaves go into the next window: up to the first end of a
// statement at or past target slots, or as many as fit.
func windowEnd(leaves []leaf, target int) int {
	slots, nodes := 0, 0
	for i, l := range leaves {
		slots += l.slots()
		if l.node {
			nodes++
		}
		switch {
		case slots > windowRoom || nodes > maxNodes:
			return i
		case slots >= target && l.endsStatement:
			return i + 1
		}
	}
	return len(leaves)
}
