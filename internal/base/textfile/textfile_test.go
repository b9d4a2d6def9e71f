package textfile

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"
)

func named(t *testing.T, name string) Encoding {
	t.Helper()
	e, err := ParseEncoding(name)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func TestDecodeGivesTheCleanText(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ encoding, raw string }{
		"clean":                      {"", "aé\nb"},
		"BOM and CRLF":               {"", "\xef\xbb\xbfaé\r\nb"},
		"CR":                         {"utf8", "aé\rb"},
		"UTF-16LE":                   {"", "\xff\xfea\x00\xe9\x00\n\x00b\x00"},
		"named Latin-1":              {"ISO-8859-1", "a\xe9\nb"},
		"named UTF-16 without a BOM": {"UTF-16BE", "\x00a\x00\xe9\x00\n\x00b"},
		"a BOM beats the name":       {"Cp1252", "\xef\xbb\xbfaé\nb"},
	} {
		if got, err := named(t, c.encoding).Decode([]byte(c.raw)); err != nil || string(got) != "aé\nb" {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
	if got, err := Decode([]byte("a\xe9\xe8\nb")); err != nil || string(got) != "a\ufffd\ufffd\nb" {
		t.Errorf("Latin-1 that is not named: got %q, %v", got, err)
	}
	if got, err := DecodeStrict([]byte("a\ufffd\r\n")); err != nil || string(got) != "a\ufffd\n" {
		t.Errorf("a real U+FFFD: got %q, %v", got, err)
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	t.Parallel()
	for raw, want := range map[string]string{
		"\xca\xfe\xba\xbe\x00\x00\x00\x3d": "not a text file",
		"\x00a\x00b":                       "UTF-16 without a byte-order mark",
		"\xff\xfe\x00\x00a\x00\x00\x00":    "UTF-32",
		"é\r\nb\rcaf\xe9":                  "line 3: the encoding is not UTF-8 (byte 0xe9)",
	} {
		if _, err := DecodeStrict([]byte(raw)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %s", raw, err, want)
		}
	}
	if _, err := ReadFrom(strings.NewReader(strings.Repeat("a", 1<<20+1)), 1<<20); err == nil || !strings.Contains(err.Error(), "limit of 1 MiB") {
		t.Errorf("oversized: %v", err)
	}
	if _, err := ParseEncoding("klingon"); err == nil || !strings.Contains(err.Error(), `unknown encoding "klingon"`) {
		t.Errorf("unknown name: %v", err)
	}
}

func TestOffsetsLeadToEachCharacterAsSaved(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		encoding, mark string
		saver          encoding.Encoding
		pieces         []string
	}{
		"UTF-8":            {"", "", encoding.Nop, []string{"a", "é", "😀", "\n", "\r\n", "\xe9"}},
		"UTF-8 with a BOM": {"", "\ufeff", encoding.Nop, []string{"a", "é", "\r\n", "\r", "\xff"}},
		"UTF-16":           {"", "\xfe\xff", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), []string{"a", "b", "é", "表", "😀", "\r\n"}},
		"Shift_JIS":        {"Shift_JIS", "", japanese.ShiftJIS, []string{"a", "表", "ｱ", "\r\n"}},
	} {
		random := rand.New(rand.NewPCG(1, 2))
		raw, starts := c.mark, []int{len(c.mark)}
		for range 300 {
			saved, err := c.saver.NewEncoder().String(c.pieces[random.IntN(len(c.pieces))])
			if err != nil {
				t.Fatal(err)
			}
			raw += saved
			starts = append(starts, len(raw))
		}
		e := named(t, c.encoding)
		text, _ := e.Decode([]byte(raw))
		offsets, i := e.Offsets([]byte(raw)), 0
		for at := range string(text) + "." {
			if got := offsets.Saved(at); got != starts[i] {
				t.Fatalf("%s: character %d is at %d, want %d", name, i, got, starts[i])
			}
			i++
		}
		if i != len(starts) {
			t.Errorf("%s: %d characters, want %d", name, i, len(starts))
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte("\xff\xfea\x00\r\x00"))
	f.Add([]byte("\xef\xbb\xbf\xe9\r\n"))
	f.Fuzz(func(t *testing.T, raw []byte) {
		text, err := Decode(raw)
		if err != nil {
			return
		}
		if !utf8.Valid(text) || strings.ContainsRune(string(text), '\r') {
			t.Errorf("Decode(%q) = %q", raw, text)
		}
		if end := (Encoding{}).Offsets(raw).Saved(len(text)); end != len(raw) {
			t.Errorf("the text of %q ends at %d", raw, end)
		}
	})
}
