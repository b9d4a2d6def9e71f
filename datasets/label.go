package datasets

import (
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"neuroflake/features"
)

// parseLabel accepts our class names, the spellings of the public sets, and yes or no.
func parseLabel(text string) (features.Class, features.Origin, error) {
	switch strings.ReplaceAll(slug(text), "-", "") {
	case "asyncwait", "async":
		return features.AsyncWait, features.Reported, nil
	case "concurrency":
		return features.Concurrency, features.Reported, nil
	case "time":
		return features.Time, features.Reported, nil
	case "unorderedcollections", "unorderedcollection":
		return features.UnorderedCollections, features.Reported, nil
	case "orderdependency", "testorderdependency":
		return features.OrderDependency, features.Reported, nil
	case "flaky", "true", "yes":
		return features.Flaky, features.Reported, nil
	case "nonflaky", "notflaky", "stable", "false", "no":
		return features.NonFlaky, features.Reported, nil
	case "fixed":
		return features.NonFlaky, features.Repaired, nil
	case "unlabelled", "unlabeled":
		return features.NonFlaky, features.Unlabelled, nil
	}
	switch text {
	case "1", "1.0":
		return features.Flaky, features.Reported, nil
	case "0", "0.0":
		return features.NonFlaky, features.Reported, nil
	}
	return "", "", fmt.Errorf("unknown label %.60q: use async-wait, concurrency, time, unordered-collections, "+
		"order-dependency, flaky (for any other cause), non-flaky, unlabelled or fixed", text)
}

// idoftLabel maps IDoFT's categories, which are joined by semicolons. They give a cause only when they agree.
func idoftLabel(categories string) features.Class {
	var label features.Class
	for category := range strings.SplitSeq(categories, ";") {
		next := features.Flaky
		switch slug(category) {
		case "id":
			next = features.UnorderedCollections
		case "od", "od-vic", "od-brit", "nio":
			next = features.OrderDependency
		case "tzd":
			next = features.Time
		}
		label = agreedLabel(label, next)
	}
	return label
}

// agreedLabel joins two reports about one flaky test. The first may be empty.
func agreedLabel(first, second features.Class) features.Class {
	if first == "" || first == second {
		return second
	}
	return features.Flaky
}

// slug lowers a name and joins its words with hyphens.
func slug(name string) string {
	words := strings.FieldsFunc(strings.ToLower(norm.NFKC.String(name)), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if len(words) == 0 {
		return name
	}
	return strings.Join(words, "-")
}
