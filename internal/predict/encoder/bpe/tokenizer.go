// Package bpe is the byte-level tokenizer of RoBERTa, CodeBERT and GraphCodeBERT.
//
// sugarme/tokenizer supplies the tables. Its own pipeline splits white space and
// orders equal merges differently from Hugging Face's, so those two steps are here.
package bpe

import (
	"fmt"
	"path/filepath"

	tables "github.com/sugarme/tokenizer/model/bpe"
	"github.com/sugarme/tokenizer/pretokenizer"
)

// The files that define a tokenizer.
const (
	VocabularyFile = "vocab.json"
	MergesFile     = "merges.txt"
)

// Tokenizer turns text into token ids. It is safe for concurrent use.
type Tokenizer struct {
	// Start, End and Unknown are the ids of <s>, </s> and <unk>.
	Start, End, Unknown int
	// Size is one more than the highest id.
	Size int

	byteIDs [256]int
	merges  tables.Merges
}

// Load reads the tokenizer in a folder.
func Load(dir string) (*Tokenizer, error) {
	model, err := tables.NewBpeFromFiles(filepath.Join(dir, VocabularyFile), filepath.Join(dir, MergesFile))
	if err != nil {
		return nil, fmt.Errorf("read %s and %s: %w", VocabularyFile, MergesFile, err)
	}
	t := &Tokenizer{merges: *model.Merges}
	needed := map[string]*int{"<s>": &t.Start, "</s>": &t.End, "<unk>": &t.Unknown}
	for b, symbol := range pretokenizer.BytesChar {
		needed[symbol] = &t.byteIDs[b]
	}
	for symbol, id := range *model.Vocab {
		if id < 0 {
			return nil, fmt.Errorf("%s gives %q a negative id", VocabularyFile, symbol)
		}
		t.Size = max(t.Size, id+1)
		if slot, ok := needed[symbol]; ok {
			*slot = id
			delete(needed, symbol)
		}
	}
	if len(needed) > 0 {
		return nil, fmt.Errorf("%s is not a RoBERTa vocabulary: it lacks %d of the byte and marker tokens", VocabularyFile, len(needed))
	}
	return t, nil
}

// Append appends the ids of text. Text that spells a marker, such as <s>, stays text.
func (t *Tokenizer) Append(ids []int, text string) []int {
	for text != "" {
		size := wordSize(text)
		ids = t.appendWord(ids, text[:size])
		text = text[size:]
	}
	return ids
}
