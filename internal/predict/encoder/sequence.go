package encoder

import (
	"slices"
)

const (
	nodePosition      = 0
	firstCodePosition = 2
	// hidden is added to an attention score that the mask forbids. Softmax then gives it a weight of zero.
	hidden = -1e9
)

// sequence is the graph's input for one window: <s>, the subwords, </s>, and then a slot for each node.
type sequence struct {
	ids, positions []int64
	// code is the number of slots before the nodes.
	code int
	// mixture and mask are square, with a row for each slot.
	mixture, mask []float32
}

// newSequence follows GraphCodeBERT. Code sees code; <s> and </s> see everything; a node and its subwords
// see each other; and a node sees the nodes that its value comes from, if they are in this window.
func newSequence(tokenizer *tokenizer, window []leaf) sequence {
	s := sequence{ids: []int64{int64(tokenizer.Start)}}
	for _, l := range window {
		for _, id := range l.ids {
			s.ids = append(s.ids, int64(id))
		}
	}
	s.ids = append(s.ids, int64(tokenizer.End))
	s.code = len(s.ids)
	for i := range s.code {
		s.positions = append(s.positions, int64(firstCodePosition+i))
	}
	nodeSlots := map[int]int{}
	for _, l := range window {
		if l.node {
			nodeSlots[l.token] = len(s.ids)
			s.ids, s.positions = append(s.ids, int64(tokenizer.Unknown)), append(s.positions, nodePosition)
		}
	}
	s.connectCode()
	start := 1
	for _, l := range window {
		if l.node {
			s.connectNode(l, start, nodeSlots)
		}
		start += len(l.ids)
	}
	return s
}

func (s *sequence) connectCode() {
	size := len(s.ids)
	s.mixture, s.mask = make([]float32, size*size), slices.Repeat([]float32{hidden}, size*size)
	for slot := range s.code {
		s.mixture[slot*size+slot] = 1
		visible := s.code
		if slot == 0 || slot == s.code-1 {
			visible = size
		}
		clear(s.mask[slot*size:][:visible])
	}
}

// connectNode links the node of a leaf whose subwords begin at slot start.
func (s *sequence) connectNode(l leaf, start int, nodeSlots map[int]int) {
	size, node := len(s.ids), nodeSlots[l.token]
	for slot := start; slot < start+len(l.ids); slot++ {
		s.mixture[node*size+slot] = 1 / float32(len(l.ids))
		s.mask[node*size+slot], s.mask[slot*size+node] = 0, 0
	}
	for _, token := range l.sources {
		if source, ok := nodeSlots[token]; ok {
			s.mask[node*size+source] = 0
		}
	}
}
