package bpe

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"neuroflake/internal/testutil/encodertest"
)

func loadTiny(t testing.TB) *Tokenizer {
	t.Helper()
	tokenizer, err := Load(encodertest.TinyCheckpoint(t, 1))
	if err != nil {
		t.Fatal(err)
	}
	return tokenizer
}

// The tiny vocabulary has four markers, the bytes, and then these.
const firstByte, aa, aaaa, spaceSemicolon = 4, 260, 261, 262

func TestSplitting(t *testing.T) {
	t.Parallel()
	for _, want := range [][]string{
		{"x", "1", " =", " 20", ";"},
		{"a", "\n", "\n", "b", "  ", " c", "\t", "d", "\n\n"},
		{"it", "'s", " '", "s", "'", "S", "'ll"},
		{" ", " é東", "\u00a0", "½"},
		{"\xff\xfe", "a", " "},
	} {
		var got []string
		for text := strings.Join(want, ""); text != ""; {
			size := wordSize(text)
			got, text = append(got, text[:size]), text[size:]
		}
		if !slices.Equal(got, want) {
			t.Errorf("split into %q, want %q", got, want)
		}
	}
}

func TestMerging(t *testing.T) {
	t.Parallel()
	tokenizer := loadTiny(t)
	for text, want := range map[string][]int{
		"aaa":                      {aa, firstByte + 'a'},
		"aaaaaaa ;":                {aaaa, aa, firstByte + 'a', spaceSemicolon},
		"<s>":                      {firstByte + '<', firstByte + 's', firstByte + '>'},
		strings.Repeat("a", 1<<16): slices.Repeat([]int{aaaa}, 1<<14),
	} {
		if got := tokenizer.Append(nil, text); !slices.Equal(got, want) {
			t.Errorf("%.20q gave %d ids, starting %v", text, len(got), got[:min(len(got), 5)])
		}
	}
}

func FuzzNoByteIsLost(f *testing.F) {
	tokenizer := loadTiny(f)
	f.Add("aaaaa ; it's\n\n \xff")
	f.Fuzz(func(t *testing.T, text string) {
		var decoded []byte
		for _, id := range tokenizer.Append(nil, text) {
			if merged, ok := map[int]string{aa: "aa", aaaa: "aaaa", spaceSemicolon: " ;"}[id]; ok {
				decoded = append(decoded, merged...)
			} else {
				decoded = append(decoded, byte(id-firstByte))
			}
		}
		if string(decoded) != text {
			t.Errorf("%q came back as %q", text, decoded)
		}
	})
}

func TestReadTables(t *testing.T) {
	t.Parallel()
	dir := encodertest.TinyCheckpoint(t, 1)
	clean, err := ReadTables(dir)
	if err != nil {
		t.Fatal(err)
	}
	for merges, message := range map[string]string{
		"\ufeffa a \r\n\r\naa\taa\r\nĠ ;": "",
		"a a\na a a\n":                    "merges.txt:2: a merge is two tokens, not 3",
		"a b\n":                           `merges.txt:1: "ab" is not in vocab.json`,
		"#version: 0.2\n":                 "no merges",
	} {
		if err := os.WriteFile(filepath.Join(dir, MergesFile), []byte(merges), 0o644); err != nil {
			t.Fatal(err)
		}
		got, err := ReadTables(dir)
		if message == "" && !reflect.DeepEqual(got, clean) || message != "" && (err == nil || !strings.Contains(err.Error(), message)) {
			t.Errorf("%q: merges %q, error %v", merges, got.Merges, err)
		}
	}
}
