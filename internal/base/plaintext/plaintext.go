// Package plaintext keeps users' text inert in terminals, Markdown, CSV and shells.
package plaintext

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// Line makes text safe to print as one terminal line: line breaks and tabs
// become spaces, and other control characters are spelled out.
func Line(text string) string {
	return escapeControls(text, func(rune) rune { return ' ' })
}

// Lines is Line for text that keeps its line breaks and tabs.
func Lines(text string) string {
	return escapeControls(strings.ReplaceAll(text, "\r\n", "\n"), func(r rune) rune { return r })
}

func escapeControls(text string, space func(rune) rune) string {
	var out strings.Builder
	out.Grow(len(text))
	for _, r := range text {
		switch {
		case r == '\n' || r == '\t':
			out.WriteRune(space(r))
		case unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// Markdown makes text literal within one line or table cell of Markdown.
func Markdown(text string) string {
	var out strings.Builder
	for _, r := range Line(text) {
		if strings.ContainsRune("\\`*_[]<>|&#!~$@:", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

// Cell stops a spreadsheet from running a CSV text cell as a formula.
func Cell(text string) string {
	if text != "" && strings.ContainsRune("=+-@\t\r", rune(text[0])) {
		return "'" + text
	}
	return text
}

var bareWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// Command writes arguments as a line that a POSIX shell splits into the same arguments.
func Command(args ...string) string {
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = arg
		if !bareWord.MatchString(arg) {
			words[i] = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

// Clip shortens text to a number of characters, the last of which then is an ellipsis.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return text
}

// Number writes a count with commas, as in 12,345.
func Number(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", Number(n/1000), n%1000)
}
