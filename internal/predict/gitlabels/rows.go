package gitlabels

import (
	"compress/gzip"
	"encoding/csv"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	"neuroflake/internal/base/atomicfile"
	"neuroflake/internal/base/plaintext"
)

// The labels of rows that are not flaky, as train reads them.
const (
	Fixed      = "fixed"
	Unlabelled = "unlabelled"
)

// Row is a labelled test in the form that train reads. A repair follows its flaky self, with the same Name and Commit.
type Row struct {
	Project string `json:"project"`
	Name    string `json:"name"`
	// Method repeats the name, in the column that picks a test out of a file in any language.
	Method string `json:"method"`
	Label  string `json:"label"`
	Basis  Basis  `json:"basis"`
	// Commit is the fix. A repair has the code of that commit, and the other rows that of its parent.
	Commit  string `json:"commit"`
	Date    string `json:"date"`
	Subject string `json:"subject"`
	File    string `json:"file"`
	Code    string `json:"code"`
}

// rows leaves out a repair that did not hold: one that was reverted, or whose test a later commit calls flaky again.
// Of the fixes that start from the same code of a test, only the last counts, since it is the one that may have held.
func (m *miner) rows(fixes []*fix, reverted map[string]bool) []Row {
	var rows []Row
	later, drawn := map[string][]*state{}, map[[2]string]bool{}
	for _, f := range slices.Backward(fixes) {
		var own []Row
		add := func(s *state, label string, basis Basis) {
			own = append(own, Row{m.Project, s.ID, s.ID, label, basis, f.ID, f.Date, f.Subject, s.path, s.code()})
		}
		for _, e := range f.flaky {
			id := e.before.ID
			if slices.ContainsFunc(later[id], e.before.runsSameCode) {
				continue
			}
			add(e.before, string(e.cause()), f.basis)
			if e.isRepair() && later[id] == nil && !reverted[f.Subject] {
				add(e.after, Fixed, f.basis)
			}
			later[id] = append(later[id], e.before)
		}
		for _, s := range f.sampled {
			if key := [2]string{s.ID, s.body}; own != nil && !drawn[key] {
				drawn[key] = true
				add(s, Unlabelled, Sampled)
			}
		}
		rows = append(rows, own...)
	}
	return rows
}

// Write saves rows as JSON Lines, or as CSV if the name ends in .csv. A further .gz compresses either.
func Write(path string, rows []Row) error {
	name, isPacked := strings.CutSuffix(strings.ToLower(path), ".gz")
	write := writeJSONLines
	if strings.HasSuffix(name, ".csv") {
		write = writeCSV
	}
	return atomicfile.Write(path, func(w io.Writer) error {
		if !isPacked {
			return write(w, rows)
		}
		packed := gzip.NewWriter(w)
		return errors.Join(write(packed, rows), packed.Close())
	})
}

func writeJSONLines(w io.Writer, rows []Row) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	for _, row := range rows {
		if err := encoder.Encode(row); err != nil {
			return err
		}
	}
	return nil
}

func writeCSV(w io.Writer, rows []Row) error {
	table := [][]string{{"project", "name", "method", "label", "basis", "commit", "date", "subject", "file", "code"}}
	for _, r := range rows {
		table = append(table, []string{plaintext.Cell(r.Project), plaintext.Cell(r.Name), plaintext.Cell(r.Method), r.Label, string(r.Basis), r.Commit, r.Date,
			plaintext.Cell(r.Subject), plaintext.Cell(r.File), r.Code})
	}
	return csv.NewWriter(w).WriteAll(table)
}
