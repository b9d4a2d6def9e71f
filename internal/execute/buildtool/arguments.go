package buildtool

import (
	"slices"
	"strings"
)

// argument is a flag with its value, or an operand, whose name is empty.
type argument struct {
	name, value string
	words       []string
}

type arguments []argument

// parseArguments needs the names of the flags that take the next word as their value.
func parseArguments(words []string, takesValue func(name string) bool) (parsed arguments) {
	for i := 0; i < len(words); i++ {
		a := argument{value: words[i], words: words[i : i+1]}
		if strings.HasPrefix(words[i], "-") {
			var joined bool
			if a.name, a.value, joined = strings.Cut(words[i], "="); !joined && takesValue(a.name) && i+1 < len(words) {
				a.value, a.words = words[i+1], words[i:i+2]
				i++
			}
		}
		parsed = append(parsed, a)
	}
	return parsed
}

// among returns a test for the words of a list.
func among(list string) func(string) bool {
	words := strings.Fields(list)
	return func(word string) bool { return slices.Contains(words, word) }
}

func (as arguments) drop(unwanted func(argument) bool) arguments {
	return slices.DeleteFunc(slices.Clone(as), unwanted)
}

// without drops the flags of a list.
func (as arguments) without(names string) arguments {
	isListed := among(names)
	return as.drop(func(a argument) bool { return isListed(a.name) })
}

// last returns the value of the last flag of a list.
func (as arguments) last(names string) (value string, found bool) {
	isListed := among(names)
	for _, a := range slices.Backward(as) {
		if isListed(a.name) {
			return a.value, true
		}
	}
	return "", false
}

func (as arguments) has(names string) bool {
	_, found := as.last(names)
	return found
}

// operand returns the first operand that fits, or "".
func (as arguments) operand(fits func(string) bool) string {
	if i := slices.IndexFunc(as, func(a argument) bool { return a.isOperand() && fits(a.value) }); i >= 0 {
		return as[i].value
	}
	return ""
}

func (a argument) isOperand() bool { return a.name == "" }

func (as arguments) words() (words []string) {
	for _, a := range as {
		words = append(words, a.words...)
	}
	return words
}

// cutAt splits words before the first that is one of a list.
func cutAt(words []string, separators string) (before, rest []string) {
	if i := slices.IndexFunc(words, among(separators)); i >= 0 {
		return words[:i], words[i:]
	}
	return words, nil
}

func sortedSet(words []string) []string { return slices.Compact(slices.Sorted(slices.Values(words))) }
