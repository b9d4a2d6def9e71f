package bpe

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

type runeClass uint8

const (
	letter runeClass = iota
	number
	space
	other
)

func classOf(r rune) runeClass {
	switch {
	case unicode.IsLetter(r):
		return letter
	case unicode.IsNumber(r):
		return number
	case unicode.IsSpace(r):
		return space
	}
	return other
}

// wordSize returns the length in bytes of the first word of a non-empty text. It follows
// GPT-2's pattern, whose look-ahead package regexp cannot express:
//
//	's|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+
func wordSize(text string) int {
	if text[0] == '\'' {
		for _, contraction := range [...]string{"'s", "'t", "'re", "'ve", "'m", "'ll", "'d"} {
			if strings.HasPrefix(text, contraction) {
				return len(contraction)
			}
		}
	}
	start := 0
	if text[0] == ' ' && len(text) > 1 {
		start = 1
	}
	first, _ := utf8.DecodeRuneInString(text[start:])
	class := classOf(first)
	run := strings.IndexFunc(text[start:], func(r rune) bool { return classOf(r) != class })
	if run < 0 {
		return len(text)
	}
	end := start + run
	if class == space {
		// The last of several spaces goes with what follows.
		if _, last := utf8.DecodeLastRuneInString(text[:end]); last < end {
			return end - last
		}
	}
	return end
}
