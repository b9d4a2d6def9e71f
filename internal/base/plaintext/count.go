package plaintext

import "strings"

// Count writes a number of things whose plural is regular, as in "1 test" and "1,200 processes".
func Count(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "s"):
		noun += "es"
	default:
		noun += "s"
	}
	return Number(n) + " " + noun
}
