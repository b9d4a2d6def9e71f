package gitlabels

import (
	"regexp"
	"strings"

	"neuroflake/features"
)

// repairWords tell a cause by the names that its usual repairs bring in. They are words, and not the rules
// of a scan, so that the labels can be used to judge those rules.
var repairWords = map[features.Class]*regexp.Regexp{
	features.AsyncWait:            regexp.MustCompile(`(?i)wait|sleep|eventually|latch|poll|until|^join$|^sync$|retry`),
	features.Concurrency:          regexp.MustCompile(`(?i)^atomic|^concurrent.|^synchronized|^volatile$|copyonwrite|barrier|mutex`),
	features.Time:                 regexp.MustCompile(`(?i)clock|ticker|timezone|zoneid|freeze_time|setsystemtime`),
	features.UnorderedCollections: regexp.MustCompile(`(?i)^sort|^linkedhash|^tree(map|set)|anyorder|noorder|unordered|elementsmatch|countequal`),
}

// cause returns the one cause whose words a repair uses more often than the flaky test did, or else features.Flaky.
func (e edit) cause() features.Class {
	cause := features.Flaky
	if !e.isRepair() {
		return cause
	}
	for class, words := range repairWords {
		if e.after.count(words) <= e.before.count(words) {
			continue
		}
		if cause != features.Flaky {
			return features.Flaky
		}
		cause = class
	}
	return cause
}

var commentLine = regexp.MustCompile(`^\s*(//|/\*|\*|#)`)

// count counts the matching names in the test, its fixtures and its helpers.
func (s *state) count(words *regexp.Regexp) (n int) {
	for _, span := range append([]features.Span{s.Body}, s.Uses...) {
		for _, line := range s.text(span) {
			if commentLine.MatchString(line) {
				continue
			}
			code, _, _ := strings.Cut(line, "//")
			for _, name := range identifiers(code) {
				if words.MatchString(name) {
					n++
				}
			}
		}
	}
	return n
}
