// Package quarantinereport writes the quarantine's entries, and what became of their tests, for people.
package quarantinereport

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/track/quarantine"
)

func remarksOn(r *quarantine.Reviewed) []string {
	var remarks []string
	for _, remark := range []struct {
		holds bool
		text  string
	}{
		{r.Overdue, "OVERDUE: fix the test, or agree on a new deadline"},
		{r.Gone, "gone: the test no longer exists; remove the entry"},
		{r.Passing, fmt.Sprintf("passing: %d passes since its last failure; consider removing the entry", r.PassesInARow)},
		{r.Skipped, "skipped: a quarantined test must keep running"},
		{r.Broken, "broken: it now fails every time, and the gate no longer excuses it"},
	} {
		if remark.holds {
			remarks = append(remarks, remark.text)
		}
	}
	return remarks
}

// WriteReview lists all entries, or only those that need attention.
func WriteReview(w io.Writer, r *quarantine.Review, all bool) error {
	var text strings.Builder
	for _, entry := range r.Entries {
		remarks := remarksOn(&entry)
		if all || len(remarks) > 0 {
			fmt.Fprintln(&text, plaintext.Line(fmt.Sprintf("%s  %s, %s, due %s%s", entry.Name(), entry.Category, entry.Owner, entry.Deadline, scope(entry.Entry))))
		}
		for _, remark := range remarks {
			fmt.Fprintf(&text, "    %s\n", remark)
		}
	}
	_, err := fmt.Fprintf(w, "%sEntries: %d, of which %d overdue.\n", &text, len(r.Entries), r.Overdue)
	return err
}

func scope(entry *quarantine.Entry) string {
	if entry.AnyFailure {
		return ", for any failure"
	}
	return ""
}

// WriteAdded confirms an entry in the quarantine file at path.
func WriteAdded(w io.Writer, entry *quarantine.Entry, path string) error {
	sentence := fmt.Sprintf("Quarantined %s until %s%s: %s. Commit %s.", entry.Name(), entry.Deadline, scope(entry),
		cmp.Or(entry.Evidence, "its entry is renewed"), filepath.Base(path))
	_, err := fmt.Fprintln(w, plaintext.Line(sentence))
	return err
}

// WriteRemoved confirms the end of a quarantine.
func WriteRemoved(w io.Writer, entry *quarantine.Entry) error {
	_, err := fmt.Fprintf(w, "Removed %s.\n", plaintext.Line(entry.Name()))
	return err
}
