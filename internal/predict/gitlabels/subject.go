package gitlabels

import (
	"path"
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
	// Go's race detector is a way to run tests, and no race.
	saysDetector = regexp.MustCompile(`(?i)\s-race\b|\bno[- ]race\b|\brace[- ](detect|mode|build|flag|enabled)\w*`)
	saysFlakes   = regexp.MustCompile(`(?i)\bflakes?\b`)
	saysMuted    = regexp.MustCompile(`(?i)\b(disabl|ignor|skip|mut(e|ing)\b|quarantin|remov|delet|comment(ed|ing)? out)`)
	revert       = regexp.MustCompile(`^Revert "(.+)"`)
)

// speaksOfFlakyTest reports whether a commit's subject says that it deals with a flaky test.
func speaksOfFlakyTest(subject string) bool {
	if revert.MatchString(subject) {
		return false
	}
	return saysFlaky.MatchString(subject) ||
		saysUnreliable.MatchString(saysDetector.ReplaceAllString(subject, "")) && saysTest.MatchString(subject) && !saysNewTest.MatchString(subject)
}

// mayMeanLinter reports whether only the word "flakes" makes a subject count. In Python that is as often a warning of pyflakes.
func mayMeanLinter(subject string) bool {
	return !speaksOfFlakyTest(saysFlakes.ReplaceAllString(subject, ""))
}

// namesFile reports whether a subject names a file. A name that is a plain word, as in test.js or cache.js, does not count.
func namesFile(subject, file string) bool {
	stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
	if strings.ContainsAny(stem, ".-") {
		return strings.Contains(subject, stem)
	}
	return isCompound(stem) && slices.Contains(identifiers(subject), stem)
}

func isCompound(name string) bool {
	return strings.ContainsFunc(name, func(r rune) bool { return unicode.IsUpper(r) || r == '_' })
}

func identifiers(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' })
}

// namesTest reports whether a subject names a test. A name that could be a plain word, such as "timeout", must follow its class.
func namesTest(subject, id string) bool {
	container, name := core.SplitID(id)
	// Three words of a title are hardly there by chance.
	if strings.Count(name, " ") >= 2 {
		return strings.Contains(subject, name)
	}
	words, parts := identifiers(subject), identifiers(container)
	at := slices.Index(words, name)
	if at < 0 {
		return false
	}
	return isCompound(name[1:]) || at > 0 && slices.Contains(parts, words[at-1])
}
