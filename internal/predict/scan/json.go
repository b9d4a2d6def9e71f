package scan

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"neuroflake/internal/base/textfile"
)

// maxDocumentBytes holds some 400,000 tests, at the usual kilobyte or so for each.
const maxDocumentBytes = 512 << 20

// ReadFile reads a document saved by `scan --format json`. Its errors name the file.
func ReadFile(path string) (*Document, error) {
	text, err := textfile.Read(path, maxDocumentBytes)
	if err != nil {
		return nil, err
	}
	document, err := parseDocument(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return document, nil
}

// Read is ReadFile for a stream.
func Read(r io.Reader) (*Document, error) {
	text, err := textfile.ReadFrom(r, maxDocumentBytes)
	if err != nil {
		return nil, err
	}
	return parseDocument(text)
}

func parseDocument(text []byte) (*Document, error) {
	const notAScan = "not the output of `neuroflake scan --format json`"
	var document Document
	// A wrong type does not stop decoding, so a newer schema is recognised whatever it changed.
	err := json.Unmarshal(text, &document)
	switch {
	case document.Schema > Schema:
		return nil, fmt.Errorf("has schema %d, and this release reads up to %d: upgrade neuroflake", document.Schema, Schema)
	case err != nil:
		return nil, fmt.Errorf("%s: %w", notAScan, err)
	case document.Schema < 1:
		return nil, errors.New(notAScan + `: it has no "schema"`)
	case document.Tests == nil:
		return nil, errors.New(notAScan + `: it has no "tests"`)
	}
	for i := range document.Tests {
		if t := &document.Tests[i]; t.ID == "" || t.Risk < 0 || t.Risk > 1 {
			return nil, fmt.Errorf("test %d needs an id and a risk from 0 to 1", i+1)
		}
	}
	return &document, nil
}

// WriteJSON writes the document with one test on each line. It encodes a test
// at a time, since the whole text of a large scan is larger than the scan.
func (d *Document) WriteJSON(w io.Writer) error {
	head := *d
	head.Tests = []Test{}
	head.Skipped, head.Warnings, head.Suppressions = orEmpty(d.Skipped), orEmpty(d.Warnings), orEmpty(d.Suppressions)
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(&head); err != nil {
		return err
	}
	// Tests is the last field, so the text ends with its closing bracket.
	const ending = "]\n}\n"
	out := bufio.NewWriter(w) // It keeps its first error for Flush.
	_, _ = out.Write(bytes.TrimSuffix(text.Bytes(), []byte(ending)))
	encoder.SetIndent("", "")
	separator := "\n    "
	for _, test := range d.Tests {
		test.Evidence = orEmpty(test.Evidence)
		text.Reset()
		if err := encoder.Encode(&test); err != nil {
			return err
		}
		_, _ = out.WriteString(separator)
		_, _ = out.Write(bytes.TrimSuffix(text.Bytes(), []byte("\n")))
		separator = ",\n    "
	}
	if len(d.Tests) > 0 {
		_, _ = out.WriteString("\n  ")
	}
	_, _ = out.WriteString(ending)
	return out.Flush()
}

// orEmpty makes a nil list encode as [] and not as null.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
