// Package wordpiece is the tokenizer of BERT and MiniLM.
package wordpiece

import (
	"fmt"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"neuroflake/internal/base/textfile"
)

// VocabularyFile has a token on each line, in the order of their ids.
const VocabularyFile = "vocab.txt"

const (
	// maxVocabularyBytes is over fifty times the size of multilingual BERT's.
	maxVocabularyBytes = 64 << 20
	// maxWordRunes is the length above which BERT takes a word for unknown.
	maxWordRunes = 100
)

// Tokenizer turns text into token ids. It is safe for concurrent use.
type Tokenizer struct {
	// Start, End and Unknown are the ids of [CLS], [SEP] and [UNK].
	Start, End, Unknown int
	// Tokens is the vocabulary, by id.
	Tokens []string

	ids     map[string]int
	uncased bool
}

// Load reads the tokenizer in a folder.
func Load(dir string) (*Tokenizer, error) {
	path := filepath.Join(dir, VocabularyFile)
	text, err := textfile.Read(path, maxVocabularyBytes)
	if err != nil {
		return nil, err
	}
	t := &Tokenizer{ids: map[string]int{}}
	for line := range strings.Lines(strings.TrimRight(string(text), " \t\r\n")) {
		token := strings.TrimRight(line, " \t\r\n")
		if token == "" {
			return nil, fmt.Errorf("%s:%d: a blank line, which would shift the ids after it", path, len(t.Tokens)+1)
		}
		t.ids[token], t.Tokens = len(t.Tokens), append(t.Tokens, token)
	}
	for i, id := range []*int{&t.Start, &t.End, &t.Unknown} {
		marker, found := [...]string{"[CLS]", "[SEP]", "[UNK]"}[i], false
		if *id, found = t.ids[marker]; !found {
			return nil, fmt.Errorf("%s is not a BERT vocabulary: it lacks %s", path, marker)
		}
	}
	_, cased := t.ids["A"]
	t.uncased = !cased
	return t, nil
}

// Append appends the ids of text. Text that spells a marker, such as [SEP], stays text.
func (t *Tokenizer) Append(ids []int, text string) []int {
	if t.uncased {
		text = strings.ToLower(norm.NFD.String(text))
	}
	var spaced strings.Builder
	for _, r := range text {
		switch {
		case r == '\t' || r == '\n' || r == '\r':
			spaced.WriteByte(' ')
		case r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co) || t.uncased && unicode.Is(unicode.Mn, r):
		case unicode.IsPunct(r) || r < utf8.RuneSelf && unicode.IsSymbol(r) || unicode.Is(unicode.Unified_Ideograph, r):
			spaced.WriteString(" " + string(r) + " ")
		default:
			spaced.WriteRune(r)
		}
	}
	for word := range strings.FieldsSeq(spaced.String()) {
		ids = t.appendWord(ids, word)
	}
	return ids
}

// appendWord takes the longest known piece again and again. A word with a part that none fits is unknown as a whole.
func (t *Tokenizer) appendWord(ids []int, word string) []int {
	before := len(ids)
	if utf8.RuneCountInString(word) > maxWordRunes {
		return append(ids, t.Unknown)
	}
	for prefix, end := "", len(word); word != ""; {
		if id, known := t.ids[prefix+word[:end]]; known {
			ids, prefix, word = append(ids, id), "##", word[end:]
			end = len(word)
		} else if end--; end == 0 {
			return append(ids[:before], t.Unknown)
		}
	}
	return ids
}
