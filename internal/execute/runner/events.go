package runner

import (
	"bufio"
	"cmp"
	"encoding/json"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/proc"
	"neuroflake/internal/track/testreport"
)

const (
	maxEventBytes = 16 << 20
	started       = "started"
)

// event is a line of the report that our own listeners write inside the JVM,
// Gradle and pytest. Unlike XML, it survives a hang and shows every retry.
type event struct {
	ID, Case            string
	Round               int
	Status              core.Outcome
	Seconds             float64
	Type, Message, Text string
}

// ReadEvents returns the result of a process that wrote events to path, and removes that file and its output.
func ReadEvents(path string, exit *proc.Exit) *Result {
	defer exit.Discard()
	result := NewResult(exit)
	file, err := os.Open(path)
	if err != nil {
		return result
	}
	defer os.Remove(path)
	defer file.Close()
	open := result.addEvents(file)
	for _, entry := range open {
		result.Retract(entry)
	}
	if len(open) > 0 {
		result.Unfinished(open[len(open)-1], exit)
	}
	return result
}

// addEvents returns the entries that started and did not end.
func (r *Result) addEvents(events io.Reader) (open []Entry) {
	lines := bufio.NewScanner(events)
	lines.Buffer(nil, maxEventBytes)
	for lines.Scan() {
		var e event
		if json.Unmarshal(lines.Bytes(), &e) != nil || !strings.Contains(e.ID, "#") {
			continue // A killed process leaves half a line.
		}
		entry := Entry{ID: e.ID, Case: e.Case, Round: e.Round, Status: e.Status, Duration: time.Duration(e.Seconds * float64(time.Second))}
		open = slices.DeleteFunc(open, func(o Entry) bool { return o.ID == e.ID && o.Case == e.Case })
		switch e.Status {
		case started:
			open = append(open, entry)
		case core.Passed:
			r.Entries = append(r.Entries, entry)
		case core.Failed, core.Skipped, core.Missing:
			entry.Failure = testreport.NewFailure(e.Type, cmp.Or(e.Message, e.Type), e.Text)
			r.Entries = append(r.Entries, entry)
		}
	}
	return open
}
