package javasyntax

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// Unescape returns a token as the compiler reads it: with its Unicode escapes
// translated, and without the invisible characters that do not count in a name.
func Unescape(token string) string {
	text, _ := translateEscapes(token)
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, string(text))
}

// hasEscapedDelimiter looks for the escapes that can end a comment or a literal, and so hide code without causing a syntax error.
func hasEscapedDelimiter(source string) bool {
	for at := 0; ; {
		next := strings.IndexByte(source[at:], '\\')
		if next < 0 {
			return false
		}
		r, size := readCharacter(source[at+next:])
		if size > len(`\\`) && strings.ContainsRune("\n\r\"'\\*/", r) {
			return true
		}
		at += next + size
	}
}

// translateEscapes is the compiler's first step (JLS 3.3). It also returns the offset in source of each byte, and of the end.
func translateEscapes(source string) (text []byte, origins []int32) {
	text, origins = make([]byte, 0, len(source)), make([]int32, 0, len(source)+1)
	for at := 0; at < len(source); {
		r, size := readCharacter(source[at:])
		if size <= len(`\\`) {
			for i := at; i < at+size; i++ {
				text, origins = append(text, source[i]), append(origins, int32(i))
			}
		} else {
			if r == '\r' {
				r = '\n'
			}
			text = utf8.AppendRune(text, r)
			for len(origins) < len(text) {
				origins = append(origins, int32(at))
			}
		}
		at += size
	}
	return text, append(origins, int32(len(source)))
}

// readCharacter returns the value and length of the escape that text begins with. Without one
// it returns the length to pass over: two for a pair of backslashes, of which neither begins an escape.
func readCharacter(text string) (r rune, size int) {
	if strings.HasPrefix(text, `\\`) {
		return 0, 2
	}
	r, size = readEscape(text)
	if size == 0 {
		return 0, 1
	}
	if low, lowSize := readEscape(text[size:]); utf16.DecodeRune(r, low) != utf8.RuneError {
		return utf16.DecodeRune(r, low), size + lowSize
	}
	return r, size
}

func readEscape(text string) (r rune, size int) {
	if !strings.HasPrefix(text, `\u`) {
		return 0, 0
	}
	const digits = 4
	number := strings.TrimLeft(text[1:], "u")
	if len(number) < digits {
		return 0, 0
	}
	code, err := strconv.ParseUint(number[:digits], 16, 16)
	if err != nil {
		return 0, 0
	}
	return rune(code), len(text) - len(number) + digits
}
