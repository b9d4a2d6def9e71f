// Package dtm implements Discriminative Token Mining: it finds the words that
// set each class of test apart, and sums them into a short symbolic vector.
package dtm

import (
	"strings"
	"unicode"

	"neuroflake/features"
)

// Term is one occurrence of a lower-case word, or of two words joined by a space.
type Term struct {
	Text   string
	Weight float64
	Scope  features.Scope
	File   string
	Line   int
}

// TokenTerms returns the unigrams and bigrams of a test's tokens, without
// keywords and punctuation. This is the paper's view of a test.
func TokenTerms(test *features.Test) []Term {
	var terms []Term
	previous := ""
	for _, token := range test.Tokens {
		if token.Kind == features.Keyword || token.Kind == features.Punctuation {
			continue
		}
		for word := range strings.FieldsFuncSeq(strings.ToLower(token.Text), isSeparator) {
			if len(word) < 2 || unicode.IsDigit(rune(word[0])) {
				continue
			}
			terms = append(terms, Term{word, 1, features.InBody, test.Body.File, token.Line})
			if previous != "" {
				terms = append(terms, Term{previous + " " + word, 1, features.InBody, test.Body.File, token.Line})
			}
			previous = word
		}
	}
	return terms
}

func isSeparator(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// NameTerms returns the words in the names that a test and its fixtures use,
// each whole name, and a bigram for each call on a known class. Strings and
// the order of statements play no part, so harmless edits change little.
func NameTerms(test *features.Test) []Term {
	terms := make([]Term, 0, 4*len(test.Names))
	for _, name := range test.Names {
		add := func(text string) { terms = append(terms, Term{text, name.Strength, name.Scope, name.File, name.Line}) }
		text := addWords(name.Text, add)
		if name.Owner != "" {
			add(addWords(name.Owner, add) + " " + text)
		}
	}
	return terms
}

// addWords adds the words of a name, split at capitals, digits and
// underscores, and the whole name if that differs. It returns the whole name.
func addWords(name string, add func(string)) string {
	lower := strings.Map(lowerASCII, name)
	if len(lower) != len(name) { // Not valid UTF-8.
		return lower
	}
	start := 0
	for i := 0; i <= len(name); i++ {
		if i < len(name) && isLetter(name[i]) && !startsWord(name, i) {
			continue
		}
		if 1 < i-start && i-start < len(name) {
			add(lower[start:i])
		}
		start = i
		if i < len(name) && !isLetter(name[i]) {
			start++
		}
	}
	add(lower)
	return lower
}

// startsWord finds the S and the R of httpServer and HTTPRequest.
func startsWord(name string, i int) bool {
	return i > 0 && isUpper(name[i]) && (!isUpper(name[i-1]) || i+1 < len(name) && isLetter(name[i+1]) && !isUpper(name[i+1]))
}

func isUpper(c byte) bool  { return 'A' <= c && c <= 'Z' }
func isLetter(c byte) bool { return isUpper(c) || 'a' <= c && c <= 'z' || c > unicode.MaxASCII }

func lowerASCII(r rune) rune {
	if 'A' <= r && r <= 'Z' {
		return r + 'a' - 'A'
	}
	return r
}
