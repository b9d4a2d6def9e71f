package testreport

import (
	"slices"
	"strings"

	"neuroflake/internal/base/lazy"
)

var (
	innermostList = lazy.Regexp(`\[[^\[\]{}]*\]|\{[^\[\]{}]*\}`)
	// orderDetail matches the lines in which pytest, AssertJ and testify say where two lists part.
	orderDetail = lazy.Regexp(`^(?:At index \d+ diff: |[-+?] |--- Expected|\+\+\+ Actual|@@ |\(\w+\) .*,$|\(\S+\) \(len=\d+\) \{$|[\[\]{}]$|\S+,$)`)
	orderIndex  = lazy.Regexp(`(?s)not in the same order, at index \d+.*`)
	jestDiff    = lazy.Regexp(`(?m)^\s*- Expected +- \d+\n\s*\+ Received +\+ \d+\n`)

	word = lazy.Regexp(`[-_]?[A-Za-z0-9]{4,}`)
	// A generated name mixes digits or capitals among its letters, or has more consonants in a row than words do.
	// After a hyphen or an underscore, one digit is enough. All of this is a judgement.
	randomWord = lazy.Regexp(`^[-_](?:\d{4,}|[A-Za-z]*\d[A-Za-z0-9]*[A-Za-z][A-Za-z0-9]*|[A-Za-z]{4,}\d+)$|\d[A-Za-z]+\d|[A-Za-z]\d+[A-Za-z]{1,}\w\w|` +
		`[b-df-hj-np-tv-xz]{5}|^[-_].*[b-df-hj-np-tv-xz]{4}|(?:[a-z][A-Z]+[a-z]?){2}[A-Z]|^[A-Za-z]+\d{5,}$`)
)

// loosen hides the order of lists, and in the output of a Go test the names that look generated.
// It works on a message and on a stored signature alike.
func loosen(text string) string {
	if strings.ContainsAny(text, "[{") {
		text = innermostList().ReplaceAllStringFunc(text, sortedList)
	}
	if !strings.Contains(text, ".go:") {
		return text
	}
	return word().ReplaceAllStringFunc(text, func(name string) string {
		if !randomWord().MatchString(name) {
			return name
		}
		return name[:len(name)-len(strings.TrimLeft(name, "-_"))] + "<name>"
	})
}

// sortedList sorts the items between a pair of brackets. Go separates them by spaces alone.
func sortedList(list string) string {
	inside := list[1 : len(list)-1]
	items, separator := strings.Split(inside, ","), ", "
	if len(items) == 1 {
		items, separator = strings.Fields(inside), " "
	}
	if len(items) < 2 {
		return list
	}
	for i := range items {
		items[i] = strings.TrimSpace(items[i])
	}
	slices.Sort(items)
	return list[:1] + strings.Join(items, separator) + list[len(list)-1:]
}

// withoutOrderDetails drops where two lists part, if they hold the same items: that changes with the order.
func withoutOrderDetails(message string) string {
	if at := jestDiff().FindStringIndex(message); at != nil {
		if items, reordered := reorderedDiff(message[at[1]:]); reordered {
			return message[:at[0]] + "\nin another order: " + strings.Join(items, " ")
		}
	}
	if !hasReorderedLists(message) {
		return message
	}
	var kept strings.Builder
	for line := range strings.Lines(orderIndex().ReplaceAllString(message, "not in the same order")) {
		if trimmed := strings.TrimSpace(line); !orderDetail().MatchString(trimmed) {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

// IsReordering reports whether the message shows the same items in two orders.
func (f *Failure) IsReordering() bool { return f != nil && hasReorderedLists(f.Message) }

func hasReorderedLists(message string) bool {
	written := map[string]string{}
	for _, list := range innermostList().FindAllString(message, -1) {
		sorted := sortedList(list)
		if first, seen := written[sorted]; seen && first != list {
			return true
		}
		written[sorted] = list
	}
	return false
}

// reorderedDiff returns the sorted lines of a diff's expected side, and whether the other side has the same.
func reorderedDiff(diff string) ([]string, bool) {
	var expected, received []string
	for line := range strings.Lines(diff) {
		line = strings.TrimSpace(line)
		if item, found := strings.CutPrefix(line, "- "); found {
			expected = append(expected, strings.TrimSpace(item))
		} else if item, found := strings.CutPrefix(line, "+ "); found {
			received = append(received, strings.TrimSpace(item))
		} else if line != "" {
			expected, received = append(expected, line), append(received, line)
		}
	}
	slices.Sort(expected)
	slices.Sort(received)
	return expected, slices.Equal(expected, received)
}
