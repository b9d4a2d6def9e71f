package bundle

import (
	"io"
	"iter"

	"neuroflake/internal/track/history"
)

// maxHeldResults is a judgement: so many take some 50 MB.
const maxHeldResults = 200_000

// Held is the reports of one run, read to their end. So no database is locked while they are slow to come,
// and they can still go to the spool when it fails. Only a large run needs a file.
type Held struct {
	// Count is the number of whole reports.
	Count   int
	reports []*history.Report
	staged  *Staged
}

// Hold reads reports, and keeps them until Close.
func Hold(reports history.Reports) (*Held, error) { return hold(reports, maxHeldResults) }

func hold(reports history.Reports, inMemory int) (*Held, error) {
	next, stop := iter.Pull2(reports)
	defer stop()
	h := &Held{}
	for results := 0; results <= inMemory; {
		report, err, more := next()
		if err != nil || !more {
			return h, err
		}
		if report.IsWhole() {
			h.Count++
		}
		h.reports, results = append(h.reports, report), results+len(report.Results)
	}
	return h, h.stage(func(yield func(*history.Report, error) bool) {
		for _, report := range h.reports {
			if !yield(report, nil) {
				return
			}
		}
		h.reports = nil
		for report, err, more := next(); more && yield(report, err); {
			report, err, more = next()
		}
	})
}

func (h *Held) stage(reports history.Reports) (err error) {
	h.staged, err = Stage(func(w io.Writer) (err error) {
		h.Count, err = Write(w, reports)
		return err
	})
	return err
}

// Reports yields the reports.
func (h *Held) Reports() history.Reports {
	if h.staged != nil {
		return Read(h.staged.Content())
	}
	return history.Stream(h.reports...)
}

// Bundle returns them as a bundle.
func (h *Held) Bundle() (*io.SectionReader, error) {
	if h.staged == nil {
		if err := h.stage(h.Reports()); err != nil {
			return nil, err
		}
	}
	return h.staged.Content(), nil
}

// Close deletes the file, if there is one.
func (h *Held) Close() {
	if h.staged != nil {
		h.staged.Close()
	}
}
