package datasets

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"neuroflake/internal/base/csvfile"
	"neuroflake/internal/base/textfile"
)

const (
	maxFileBytes = 256 << 20 // After decompression.
	// maxRecords is ten times the largest public set. Each analysed row stays in memory.
	maxRecords = 200_000
	// maxProblemsShown is enough to show a pattern, and fits on a screen.
	maxProblemsShown = 5
)

// eachRecord visits the records of a CSV or JSON Lines file, and reports the bad ones by line.
func eachRecord(path string, columns []csvfile.Column, visit func(csvfile.Record) error) error {
	raw, err := readFile(path)
	if err != nil {
		return err
	}
	records, err := parseRecords(raw, columns)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if len(records) > maxRecords {
		return fmt.Errorf("%s: has %d rows, above the limit of %d; keep the flaky tests and a sample of the others", path, len(records), maxRecords)
	}
	var problems []error
	for _, record := range records {
		if err := visit(record); err != nil {
			problems = append(problems, fmt.Errorf("%s: line %d: %w", path, record.Line, err))
		}
	}
	if more := len(problems) - maxProblemsShown; more > 0 {
		problems = append(problems[:maxProblemsShown], fmt.Errorf("and %d more such rows", more))
	}
	return errors.Join(problems...)
}

func readFile(path string) ([]byte, error) {
	file, err := textfile.Open(path, maxFileBytes)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	raw, err := textfile.ReadBytes(file, maxFileBytes)
	if err == nil && bytes.HasPrefix(raw, []byte{0x1f, 0x8b}) {
		var unpacked io.Reader
		unpacked, err = gzip.NewReader(bytes.NewReader(raw))
		if err == nil {
			raw, err = textfile.ReadBytes(unpacked, maxFileBytes)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return raw, nil
}

func parseRecords(raw []byte, columns []csvfile.Column) ([]csvfile.Record, error) {
	// What may precede the first character: space, byte-order marks and the zeros of wide encodings.
	start := 0
	for start < len(raw) && strings.IndexByte(" \t\r\n\x00\xef\xbb\xbf\xfe\xff", raw[start]) >= 0 {
		start++
	}
	switch {
	case start == len(raw):
		return nil, errors.New("the file is empty")
	case raw[start] == '{' || raw[start] == '[':
		return parseJSONRecords(raw, columns)
	}
	records, err := csvfile.Parse(raw, columns...)
	if errors.As(err, new(*csvfile.HeaderError)) && bytes.Contains(raw, []byte("\n{\"")) {
		return nil, errors.New("JSON Lines may have no comment or other text before the first object")
	}
	return records, err
}

// parseJSONRecords reads JSON Lines, and also objects spread over lines or wrapped in one array.
func parseJSONRecords(raw []byte, columns []csvfile.Column) ([]csvfile.Record, error) {
	text, err := textfile.DecodeStrict(raw)
	if err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	inArray := bytes.HasPrefix(bytes.TrimSpace(text), []byte("["))
	if inArray {
		if _, err := decoder.Token(); err != nil {
			return nil, err
		}
	}
	var records []csvfile.Record
	line, counted := 1, 0
	for decoder.More() {
		start := len(text) - len(bytes.TrimLeft(text[decoder.InputOffset():], ", \t\n"))
		line += bytes.Count(text[counted:start], []byte("\n"))
		counted = start
		record, err := decodeRecord(decoder, line, columns)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", line, err)
		}
		records = append(records, record)
	}
	if rest := string(bytes.TrimSpace(text[decoder.InputOffset():])); inArray && rest != "]" || !inArray && rest != "" {
		return nil, fmt.Errorf("after line %d: the JSON is cut short or has a stray bracket", line)
	}
	return records, nil
}

func decodeRecord(decoder *json.Decoder, line int, columns []csvfile.Column) (csvfile.Record, error) {
	var object map[string]any
	if err := decoder.Decode(&object); err != nil {
		return csvfile.Record{}, fmt.Errorf("not a JSON object: %w", err)
	}
	keys := slices.Sorted(maps.Keys(object))
	places, missing, err := csvfile.Locate(keys, columns)
	if len(missing) > 0 {
		err = fmt.Errorf("no field named %s", strings.Join(missing, " or "))
	}
	cells := make([]string, len(keys))
	for _, place := range places {
		switch value := object[keys[place]].(type) {
		case nil:
		case string, json.Number, bool:
			cells[place] = fmt.Sprint(value)
		default:
			err = fmt.Errorf("%s must be text or a number", keys[place])
		}
	}
	return csvfile.NewRecord(line, cells, places), err
}
