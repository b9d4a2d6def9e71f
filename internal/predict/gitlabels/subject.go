package gitlabels

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"neuroflake/internal/core"
)

var (
	// The word boundaries keep out pyflakes, flake8, snowflake and flapdoodle.
	saysFlaky = regexp.MustCompile(`(?i)\b(de-?|un-?)?(flak(e?y|e?[iy]ness|ing|ier)|flapp(ers?|y))\b|\b(de-?|un-?)flak`)
	// These words are said of production code, linters and build tools too, so they need a test beside them.
	saysUnreliable = regexp.MustCompile(`(?i)\b(flakes?|flapping|intermitt[ae]nt(ly)?|sporadic(ally)?|unstable|stabili[sz](e|es|ed|ing)|racy|races?|` +
		`non-?determinis(tic|m)|(random|occasional|spurious)(ly)? (\w+ )?fail\w*|fail(s|ing|ed)? (randomly|occasionally|sometimes))\b`)
	saysTest = regexp.MustCompile(`(?i:\btest|\bspecs?\b)|[a-z0-9](Test|IT\b|Spec\b)`)
	// A test that is written to show a race in production code is no flaky test.
	saysNewTest = regexp.MustCompile(`(?i)\badd(s|ed|ing)? (an? )?(\w+ )?tests?\b`)
	saysMuted   = regexp.MustCompile(`(?i)\b(disabl|ignor|skip|mut(e|ing)\b|quarantin|remov|delet|comment(ed|ing)? out)`)
	revert      = regexp.MustCompile(`^Revert "(.+)"`)
)

// speaksOfFlakyTest reports whether a commit's subject says that it deals with a flaky test.
func speaksOfFlakyTest(subject string) bool {
	if revert.MatchString(subject) {
		return false
	}
	return saysFlaky.MatchString(subject) || saysUnreliable.MatchString(subject) && saysTest.MatchString(subject) && !saysNewTest.MatchString(subject)
}

func identifiers(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' })
}

// namesTest reports whether a subject names a test. A name that could be a plain word, such as "timeout", must follow its class.
func namesTest(subject, id string) bool {
	container, name := core.SplitID(id)
	words, parts := identifiers(subject), identifiers(container)
	at := slices.Index(words, name)
	if at < 0 {
		return false
	}
	isCompound := strings.ContainsFunc(name[1:], func(r rune) bool { return unicode.IsUpper(r) || r == '_' })
	return isCompound || at > 0 && slices.Contains(parts, words[at-1])
}
