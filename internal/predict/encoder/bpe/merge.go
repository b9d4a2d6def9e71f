package bpe

import (
	"container/heap"

	tables "github.com/sugarme/tokenizer/model/bpe"
)

// symbol is a link in the list of a word's tokens.
type symbol struct{ id, previous, next int }

// absorbed is the id of a symbol that was merged into its left neighbour.
const absorbed = -1

// candidate is a possible merge of the symbol at an offset with the next one.
type candidate struct{ rank, offset int }

// candidates is a heap that yields the lowest rank, and among equals the leftmost.
type candidates []candidate

func (c candidates) Len() int      { return len(c) }
func (c candidates) Swap(i, j int) { c[i], c[j] = c[j], c[i] }
func (c *candidates) Push(x any)   { *c = append(*c, x.(candidate)) }

func (c candidates) Less(i, j int) bool {
	return c[i].rank < c[j].rank || c[i].rank == c[j].rank && c[i].offset < c[j].offset
}

func (c *candidates) Pop() any {
	last := (*c)[len(*c)-1]
	*c = (*c)[:len(*c)-1]
	return last
}

// appendWord merges a word's bytes. The heap keeps a long word, such as a
// Base64 literal, from taking quadratic time.
func (t *Tokenizer) appendWord(ids []int, word string) []int {
	symbols := make([]symbol, len(word))
	for i := range symbols {
		symbols[i] = symbol{t.byteIDs[word[i]], i - 1, i + 1}
	}
	var queue candidates
	offer := func(offset int) {
		if merge, ok := t.mergeAt(symbols, offset); ok {
			heap.Push(&queue, candidate{merge.Rank, offset})
		}
	}
	for i := range symbols {
		offer(i)
	}
	for queue.Len() > 0 {
		best := heap.Pop(&queue).(candidate)
		merge, ok := t.mergeAt(symbols, best.offset)
		if !ok || merge.Rank != best.rank {
			continue // An earlier merge took one of the two.
		}
		left := &symbols[best.offset]
		right := &symbols[left.next]
		left.id, left.next, right.id = merge.NewId, right.next, absorbed
		if left.next < len(symbols) {
			symbols[left.next].previous = best.offset
		}
		offer(left.previous)
		offer(best.offset)
	}
	for i := 0; i < len(symbols); i = symbols[i].next {
		ids = append(ids, symbols[i].id)
	}
	return ids
}

func (t *Tokenizer) mergeAt(symbols []symbol, offset int) (tables.PairVal, bool) {
	if offset < 0 || symbols[offset].next == len(symbols) {
		return tables.PairVal{}, false
	}
	left := symbols[offset]
	merge, ok := t.merges[tables.Pair{C1: left.id, C2: symbols[left.next].id}]
	return merge, ok
}
