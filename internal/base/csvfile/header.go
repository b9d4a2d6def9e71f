package csvfile

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// maxTitleLines bounds the search for the header.
const maxTitleLines = 50

// Column is a column that a caller wants. Case, spaces and punctuation in its heading do not matter.
type Column struct {
	Name     string
	Aliases  []string // Other headings, used in this order when Name is absent.
	Required bool
}

// HeaderError says that no row near the top names every required column.
type HeaderError struct{ Missing []string }

func (e *HeaderError) Error() string {
	return "no header row with a column named " + strings.Join(e.Missing, " and one named ")
}

type header struct {
	cells     []string
	places    map[string]int
	separator rune
	padded    bool // A space follows each separator.
	line, end int
}

// repeatedBy recognises the second header of two files that were joined.
func (h header) repeatedBy(cells []string) bool {
	return slices.EqualFunc(h.cells, cells, func(a, b string) bool { return len(b) < len(a)+8 && fold(a) == fold(b) })
}

func findHeader(text []byte, columns []Column) (header, error) {
	_, fewestMissing, _ := Locate(nil, columns)
	number, end := 0, 0
	for line := range bytes.Lines(text) {
		number++
		if number > maxTitleLines {
			break
		}
		end += len(line)
		for _, separator := range separatorsByUse(line) {
			reader := newReader(line, separator)
			reader.LazyQuotes = true
			cells, err := reader.Read()
			if err != nil {
				continue
			}
			places, missing, err := Locate(cells, columns)
			if len(missing) == 0 {
				padded := separator != '\t' && bytes.Contains(line, []byte{byte(separator), ' '})
				return header{cells, places, separator, padded, number, end}, err
			}
			if len(missing) < len(fewestMissing) {
				fewestMissing = missing
			}
		}
	}
	return header{}, &HeaderError{fewestMissing}
}

func separatorsByUse(line []byte) []rune {
	separators := []rune{',', ';', '\t', '|'}
	slices.SortStableFunc(separators, func(a, b rune) int {
		return bytes.Count(line, []byte{byte(b)}) - bytes.Count(line, []byte{byte(a)})
	})
	return separators
}

// Locate finds each column among headings, and lists the required ones that are missing.
// A heading that is used twice is an error.
func Locate(headings []string, columns []Column) (places map[string]int, missing []string, err error) {
	folded := make([]string, len(headings))
	for i, heading := range headings {
		folded[i] = fold(heading)
	}
	places = map[string]int{}
	for _, column := range columns {
		place := -1
		for _, name := range append([]string{column.Name}, column.Aliases...) {
			place = slices.Index(folded, fold(name))
			if place >= 0 {
				break
			}
		}
		switch {
		case place >= 0 && slices.Contains(folded[place+1:], folded[place]):
			err = fmt.Errorf("two columns are named %q", headings[place])
		case place >= 0:
			places[column.Name] = place
		case column.Required:
			missing = append(missing, column.Name)
		}
	}
	return places, missing, err
}

// NewRecord returns the record of cells whose columns Locate found, for tables in other syntaxes.
func NewRecord(line int, cells []string, places map[string]int) Record {
	returns := slices.ContainsFunc(cells, func(cell string) bool { return strings.Contains(cell, "\r") })
	return Record{line, returns, cells, places}
}

func fold(heading string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
}
