// Package csvfile reads tables as people and spreadsheets save them: with any
// common separator, a byte-order mark, a title above the header, and blank rows.
package csvfile

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"neuroflake/internal/base/textfile"
)

// Record is one row below the header.
type Record struct {
	Line int // Where the row starts, counted from 1.
	// CarriageReturns says that a cell's own lines ended in CR or CRLF.
	CarriageReturns bool

	cells  []string
	places map[string]int
}

// Raw returns the cell of a column as written, or "" when the table lacks the column.
func (r Record) Raw(column string) string {
	if place, ok := r.places[column]; ok && place < len(r.cells) {
		return r.cells[place]
	}
	return ""
}

// Has reports whether the table has a column.
func (r Record) Has(column string) bool {
	_, ok := r.places[column]
	return ok
}

// Get returns the cell of a column without the space around it.
func (r Record) Get(column string) string { return strings.TrimSpace(r.Raw(column)) }

// Parse returns the records of a table. Columns that were not asked for are ignored.
// The error is a *HeaderError when no row names the required columns.
func Parse(raw []byte, columns ...Column) ([]Record, error) {
	text, err := decode(raw)
	if err != nil {
		return nil, err
	}
	head, err := findHeader(text, columns)
	if err != nil {
		return nil, err
	}
	body := text[head.end:]
	records, err := readRecords(body, head, false)
	if errors.Is(err, csv.ErrBareQuote) && head.separator == '\t' {
		// Tab-separated files are often written without any quoting.
		return readRecords(body, head, true)
	}
	return records, err
}

// decode keeps line endings, so that those within cells can be seen, unless the rows themselves end in CR.
func decode(raw []byte) ([]byte, error) {
	if bytes.HasPrefix(raw, []byte("PK\x03\x04")) {
		return nil, errors.New("this is a workbook or an archive: save the table as CSV")
	}
	text, err := textfile.DecodeKeepingLineEndings(raw)
	if err != nil {
		return nil, err
	}
	first, _, _ := bytes.Cut(text, []byte("\n"))
	if bytes.Contains(bytes.TrimSuffix(first, []byte("\r")), []byte("\r")) {
		return textfile.Decode(text)
	}
	return text, nil
}

func newReader(text []byte, separator rune) *csv.Reader {
	reader := csv.NewReader(bytes.NewReader(text))
	reader.Comma = separator
	reader.FieldsPerRecord = -1
	return reader
}

func readRecords(body []byte, head header, lazyQuotes bool) ([]Record, error) {
	reader := newReader(body, head.separator)
	reader.LazyQuotes = lazyQuotes
	reader.TrimLeadingSpace = head.padded
	var records []Record
	for {
		start := reader.InputOffset()
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return records, nil
		}
		var syntax *csv.ParseError
		if errors.As(err, &syntax) {
			return nil, fmt.Errorf("line %d: %w", head.line+syntax.StartLine, syntax.Err)
		} else if err != nil {
			return nil, err
		}
		if blank(cells) || head.repeatedBy(cells) {
			continue
		}
		line, _ := reader.FieldPos(0)
		if len(cells) > len(head.cells) && !blank(cells[len(head.cells):]) {
			return nil, fmt.Errorf("line %d: %d cells under a header of %d: put quotes around a cell that holds %q",
				head.line+line, len(cells), len(head.cells), head.separator)
		}
		written := bytes.Trim(body[start:reader.InputOffset()], "\r\n")
		records = append(records, Record{head.line + line, bytes.IndexByte(written, '\r') >= 0, cells, head.places})
	}
}

func blank(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return strings.TrimSpace(cell) != "" })
}
