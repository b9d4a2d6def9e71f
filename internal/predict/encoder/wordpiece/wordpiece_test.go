package wordpiece

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const vocabulary = "[UNK]\n[CLS]\n[SEP]\nun\n##able\n##ab\ncafe\n+\n東\n[\n]\nsep\n"

func load(t testing.TB, text string) (*Tokenizer, error) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, VocabularyFile), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(dir)
}

func TestAppend(t *testing.T) {
	for _, saved := range []string{vocabulary, "\ufeff" + strings.ReplaceAll(vocabulary, "\n", " \r\n") + "\r\n"} {
		tokenizer, err := load(t, saved)
		if err != nil {
			t.Fatal(err)
		}
		for text, want := range map[string][]int{
			"Unable\tunab":                  {3, 4, 3, 5},
			"CAFÉ+un\u200bable東東":           {6, 7, 3, 4, 8, 8},
			"unablex un":                    {0, 3},
			"[SEP]":                         {9, 11, 10},
			"un" + strings.Repeat("ab", 50): {0},
		} {
			if got := tokenizer.Append(nil, text); !slices.Equal(got, want) {
				t.Errorf("%q gives %v, want %v", text, got, want)
			}
		}
	}
}

func TestACasedVocabularyKeepsCase(t *testing.T) {
	tokenizer, err := load(t, vocabulary+"A\n")
	if err != nil {
		t.Fatal(err)
	}
	if got := tokenizer.Append(nil, "A café cafe"); !slices.Equal(got, []int{12, 0, 6}) {
		t.Errorf("got %v", got)
	}
}

func TestBadVocabulariesAreRefused(t *testing.T) {
	for text, want := range map[string]string{"": "lacks [CLS]", "[UNK]\n\n[CLS]\n[SEP]\n": "vocab.txt:2: a blank line"} {
		if _, err := load(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v, want %q", err, want)
		}
	}
}

func FuzzAppend(f *testing.F) {
	tokenizer, err := load(f, vocabulary)
	if err != nil {
		f.Fatal(err)
	}
	f.Add("Unable \xff café")
	f.Fuzz(func(t *testing.T, text string) {
		if ids := tokenizer.Append([]int{7}, text); ids[0] != 7 || slices.Contains(ids, tokenizer.Start) || slices.Contains(ids, tokenizer.End) {
			t.Errorf("%q gives %v", text, ids)
		}
	})
}
