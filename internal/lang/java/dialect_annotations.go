package java

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/lang"
)

// queryAnnotations are those of Spring Data, Room, MyBatis and Jdbi.
var queryAnnotations = lang.NameSet("Query NativeQuery Select SqlQuery")

// TimeLimit knows JUnit 4's timeout, TestNG's timeOut, and JUnit 5's @Timeout on a method or its class.
func (dialect) TimeLimit(test *ir.Test) time.Duration {
	for _, a := range slices.Concat(test.Method.Annotations, test.Class.Annotations) {
		switch ir.SimpleName(a.Name) {
		case "Test":
			if i := slices.IndexFunc(a.Words, func(word string) bool { return strings.EqualFold(word, "timeout") }); i >= 0 {
				return lengthOf(a.Words[i+1:], time.Millisecond)
			}
		case "Timeout":
			unit, words := time.Second, a.Words
			for i, word := range a.Words {
				if units[word] > 0 && ir.IsCapitalized(word) {
					unit = units[word]
				} else if word == "value" {
					words = a.Words[i+1:]
				}
			}
			return lengthOf(words, unit)
		}
	}
	return 0
}

// lengthOf reads the number that begins some words. It gives 0 for a constant's name, and for a calculation.
func lengthOf(words []string, unit time.Duration) time.Duration {
	if len(words) == 0 || len(words) > 1 && words[1] == calculation {
		return 0
	}
	number, _ := strconv.ParseInt(strings.TrimSuffix(words[0], "L"), 10, 32)
	return time.Duration(min(float64(number)*float64(unit), float64(24*time.Hour)))
}

// QueryOf also knows the queries that Spring Data derives from a method's name.
func (d dialect) QueryOf(method *ir.Method) string {
	sortsOnRequest := slices.ContainsFunc(method.Parameters, func(name string) bool { return name == "Sort" || name == "Pageable" })
	if d.TypeTraits(method.Result.Name)&ir.Container == 0 || sortsOnRequest || strings.Contains(method.Name, "OrderBy") {
		return ""
	}
	for _, a := range method.Annotations {
		if queryAnnotations[ir.SimpleName(a.Name)] {
			var query strings.Builder
			for _, word := range a.Words {
				if strings.HasPrefix(word, `"`) {
					query.WriteString(stringContent(word) + " ")
				}
			}
			return query.String()
		}
	}
	isRepository := slices.ContainsFunc(method.Class.Implements, func(name string) bool { return strings.HasSuffix(name, "Repository") })
	if isRepository && (strings.HasPrefix(method.Name, "findBy") || strings.HasPrefix(method.Name, "findAllBy")) {
		return "select * from the repository"
	}
	return ""
}
