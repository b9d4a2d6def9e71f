package sqlstore

import (
	"testing"
	"time"

	"neuroflake/internal/core"
	"neuroflake/internal/track/history"
)

func FuzzPackedRows(f *testing.F) {
	failure := history.Attempt{Outcome: core.Errored, Duration: time.Second, Signature: "12345678", Trace: noText}
	f.Add(appendSection(nil, 3, appendAttempt(appendAttempt(nil, 7, failure), 8, history.Attempt{Outcome: core.Passed})))
	f.Fuzz(func(t *testing.T, blob []byte) {
		row := seal(blob)
		_ = eachStretch(row, func(s stretch) {
			if s.first < 0 || s.first >= s.end || s.end > blockSize {
				t.Errorf("%+v lies outside its block", s)
			}
		})
		outline, err := outlineOf(row)
		if err != nil {
			return
		}
		if err := eachStretch(outline, func(stretch) {}); err != nil {
			t.Errorf("its outline cannot be read: %v", err)
		}
	})
}
