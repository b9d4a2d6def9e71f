package textfile

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestDecodeGivesTheCleanText(t *testing.T) {
	for name, raw := range map[string]string{
		"clean":           "aé\nb",
		"BOM and CRLF":    "\xef\xbb\xbfaé\r\nb",
		"CR":              "aé\rb",
		"Windows-1252":    "a\xe9\nb",
		"UTF-16LE":        "\xff\xfea\x00\xe9\x00\n\x00b\x00",
		"UTF-16BE no BOM": "\x00a\x00\xe9\x00\n\x00b",
		"UTF-32LE":        "\xff\xfe\x00\x00a\x00\x00\x00\xe9\x00\x00\x00\n\x00\x00\x00b\x00\x00\x00",
	} {
		if got, err := Decode([]byte(raw)); err != nil || string(got) != "aé\nb" {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	if _, err := Decode([]byte("\xca\xfe\xba\xbe\x00\x00\x00\x3d")); err == nil || !strings.Contains(err.Error(), "not a text file") {
		t.Errorf("binary: %v", err)
	}
	if _, err := ReadFrom(strings.NewReader(strings.Repeat("a", 1<<20+1)), 1<<20); err == nil || !strings.Contains(err.Error(), "limit of 1 MiB") {
		t.Errorf("oversized: %v", err)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte("\xff\xfea\x00\r\x00"))
	f.Fuzz(func(t *testing.T, raw []byte) {
		if text, err := Decode(raw); err == nil && (!utf8.Valid(text) || strings.ContainsRune(string(text), '\r')) {
			t.Errorf("Decode(%q) = %q", raw, text)
		}
	})
}
