// Package bundle holds the reports of one run in a file, on their way to a shared history.
//
// A bundle is gzip of JSON Lines: a header with the format and its version, and then each history.Report.
// The end of the gzip stream shows that it is whole.
package bundle

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"neuroflake/internal/core"
	"neuroflake/internal/track/history"
)

const (
	// Extension ends the name of a bundle's file.
	Extension = ".results.gz"

	format  = "neuroflake-results"
	version = 1

	resultsPerLine = 500
	// The limits are judgements: a line holds the longest traces of resultsPerLine tests, and a bundle some ten million results.
	maxLineBytes = 16 << 20
	maxBytes     = 2 << 30
	maxHashBytes = 64
)

// ErrInvalid is the error for content that is no whole bundle.
var ErrInvalid = errors.New("not a usable bundle of results")

type header struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

// Write returns the number of whole reports that it wrote.
func Write(w io.Writer, reports history.Reports) (count int, err error) {
	packed, _ := gzip.NewWriterLevel(w, gzip.BestSpeed) // The level is valid.
	lines := json.NewEncoder(packed)
	lines.SetEscapeHTML(false)
	if err := lines.Encode(header{format, version}); err != nil {
		return 0, err
	}
	for report, err := range reports {
		if err != nil {
			return 0, err
		}
		rest := *report
		for ; len(rest.Results) > resultsPerLine && err == nil; rest.Results = rest.Results[resultsPerLine:] {
			err = lines.Encode(history.Report{Results: rest.Results[:resultsPerLine], Partial: true})
		}
		if err := cmp.Or(err, lines.Encode(rest)); err != nil {
			return 0, err
		}
		if report.IsWhole() {
			count++
		}
	}
	return count, packed.Close()
}

// Read yields a bundle's reports. It may end in ErrInvalid after some, so nothing counts before its end.
func Read(r io.Reader) history.Reports {
	return history.Walk(func(visit func(*history.Report) error) error {
		if err := read(r, visit); err != nil {
			return fmt.Errorf("%w: %w", ErrInvalid, err)
		}
		return nil
	})
}

func read(r io.Reader, visit func(*history.Report) error) error {
	text, err := gzip.NewReader(r)
	if err != nil {
		return err
	}
	limited := &io.LimitedReader{R: text, N: maxBytes}
	lines := bufio.NewScanner(limited)
	lines.Buffer(nil, maxLineBytes)
	var h header
	if !lines.Scan() || json.Unmarshal(lines.Bytes(), &h) != nil || h.Format != format {
		return errors.New("its header is missing")
	}
	if h.Version > version {
		return fmt.Errorf("it has version %d, newer than the %d that this program reads; upgrade neuroflake", h.Version, version)
	}
	report := &history.Report{}
	for number := 2; err == nil && lines.Scan(); number++ {
		report = &history.Report{}
		if err = cmp.Or(json.Unmarshal(lines.Bytes(), report), check(report)); err != nil {
			err = fmt.Errorf("line %d: %w", number, err)
		} else {
			err = visit(report)
		}
	}
	switch {
	case limited.N == 0:
		return fmt.Errorf("it unpacks to more than the limit of %d bytes", int64(maxBytes))
	case errors.Is(lines.Err(), bufio.ErrTooLong):
		return fmt.Errorf("a line is longer than the limit of %d bytes", maxLineBytes)
	case errors.Is(lines.Err(), io.ErrUnexpectedEOF), err == nil && report.Partial:
		return errors.New("it is truncated")
	}
	return cmp.Or(lines.Err(), err)
}

// check refuses what no job writes.
func check(r *history.Report) error {
	if r.Days != nil {
		return errors.New("it has daily totals")
	}
	if sizes := []int{len(r.Identity), len(r.Stamp)}; r.IsWhole() && (slices.Min(sizes) == 0 || slices.Max(sizes) > maxHashBytes) {
		return errors.New("a report has no identity")
	}
	for _, result := range r.Results {
		for _, attempt := range result.Attempts {
			if !slices.Contains([]core.Outcome{core.Passed, core.Failed, core.Errored, core.Skipped}, attempt.Outcome) {
				return fmt.Errorf("the outcome %.20q is unknown", attempt.Outcome)
			}
		}
	}
	return nil
}
