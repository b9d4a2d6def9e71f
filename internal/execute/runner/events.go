package runner

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"slices"
	"time"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/proc"
	"neuroflake/internal/track/testreport"
)

// started is the status of an event that announces a test, or the set-up of a container.
const started = "started"

// event is a line of the report that our own listeners write inside the JVM, Gradle,
// pytest, Jest and Vitest. Unlike XML, it survives a hang and shows every retry.
type event struct {
	ID, Case            string
	Round               int
	Status              core.Outcome
	Seconds             float64
	Type, Message, Text string
	Unloaded            bool
	// Durations in Exposure and Delayed are nanoseconds.
	Exposure *Exposure
	Delayed  time.Duration
}

// eventLog turns events into entries.
type eventLog struct {
	onEntry func(Entry)
	// complete, if set, adds to an entry what else its event says.
	complete func(entry *Entry, event []byte)
	entries  []Entry
	// open holds the entries that have started and not ended.
	open []Entry
}

// FollowEvents runs a command that appends events to the file command.Progress, and removes that file.
// If onEntry is set, it hears of each entry as it ends; the Result has the last word, since it takes back the
// passed cases of a test that never finished. What ended before ctx did is kept. The caller discards the Exit.
func FollowEvents(ctx context.Context, host *proc.Host, command proc.Command, onEntry func(Entry)) (*Result, *proc.Exit, error) {
	return FollowOwnEvents(ctx, host, command, nil, onEntry)
}

// FollowOwnEvents is FollowEvents for events with fields of a runner's own, which complete moves into their entries.
func FollowOwnEvents(ctx context.Context, host *proc.Host, command proc.Command, complete func(entry *Entry, event []byte),
	onEntry func(Entry)) (*Result, *proc.Exit, error) {
	defer os.Remove(command.Progress)
	log := &eventLog{onEntry: onEntry, complete: complete}
	command.OnLine = log.add
	exit, err := host.Attend(ctx, command)
	if err != nil {
		return nil, nil, err
	}
	return log.result(exit), exit, nil
}

func (l *eventLog) add(line []byte) {
	var e event
	if json.Unmarshal(line, &e) != nil || !core.IsID(e.ID) {
		return // A killed process leaves half a line.
	}
	entry := Entry{ID: e.ID, Case: e.Case, Round: e.Round, Status: e.Status, Exposure: e.Exposure, Delayed: e.Delayed, Unloaded: e.Unloaded,
		Duration: time.Duration(e.Seconds * float64(time.Second))}
	if l.complete != nil && e.Status != started {
		l.complete(&entry, line)
	}
	l.open = slices.DeleteFunc(l.open, func(o Entry) bool { return o.ID == e.ID && o.Case == e.Case })
	switch e.Status {
	case started:
		l.open = append(l.open, entry)
	case core.Passed:
		l.end(entry)
	case core.Failed, core.Skipped, core.Missing:
		entry.Failure = testreport.NewFailure(e.Type, cmp.Or(e.Message, e.Type), e.Text)
		l.end(entry)
	}
}

func (l *eventLog) end(entry Entry) {
	l.entries = append(l.entries, entry)
	if l.onEntry != nil {
		l.onEntry(entry)
	}
}

// result blames the end of the process on the test that started last and never ended.
func (l *eventLog) result(exit *proc.Exit) *Result {
	result := NewResult(exit)
	result.Entries = l.entries
	for _, entry := range l.open {
		result.Retract(entry)
	}
	if len(l.open) > 0 {
		result.Unfinished(l.open[len(l.open)-1], exit)
	}
	if result.Stuck != "" && l.onEntry != nil {
		l.onEntry(result.Entries[len(result.Entries)-1])
	}
	return result
}
