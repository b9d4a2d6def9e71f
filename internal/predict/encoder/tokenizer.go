package encoder

import (
	"strings"

	"neuroflake/internal/predict/encoder/bpe"
	"neuroflake/internal/predict/encoder/wordpiece"
)

// tokenizer is RoBERTa's or BERT's.
type tokenizer struct {
	// Start, End and Unknown are the ids of the markers, and Size is one more than the highest id.
	Start, End, Unknown, Size int
	Append                    func(ids []int, text string) []int
}

func tokenizerFiles(bert bool) []string {
	if bert {
		return []string{wordpiece.VocabularyFile}
	}
	return []string{bpe.VocabularyFile, bpe.MergesFile}
}

func loadTokenizer(dir string, bert bool) (*tokenizer, error) {
	if bert {
		t, err := wordpiece.Load(dir)
		if err != nil {
			return nil, err
		}
		return &tokenizer{t.Start, t.End, t.Unknown, len(t.Tokens), t.Append}, nil
	}
	t, err := bpe.Load(dir)
	if err != nil {
		return nil, err
	}
	return &tokenizer{t.Start, t.End, t.Unknown, t.Size, t.Append}, nil
}

// readTables returns the content of each of the tokenizerFiles in one spelling, however they were saved.
func readTables(dir string, bert bool) ([][]byte, error) {
	if bert {
		t, err := wordpiece.Load(dir)
		if err != nil {
			return nil, err
		}
		return [][]byte{[]byte(strings.Join(t.Tokens, "\n") + "\n")}, nil
	}
	tables, err := bpe.ReadTables(dir)
	return [][]byte{tables.Vocabulary, tables.Merges}, err
}
