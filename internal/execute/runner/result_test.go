package runner

import (
	"strings"
	"testing"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/proc"
)

func readEventLines(exit proc.Exit, lines string) *Result {
	log := &eventLog{}
	for line := range strings.Lines(lines) {
		log.add([]byte(line))
	}
	return log.result(&exit)
}

// events expands lines like "A#m [1] passed".
func events(short ...string) string {
	var lines strings.Builder
	for _, line := range short {
		fields := strings.Fields(line)
		lines.WriteString(`{"id":"` + fields[0] + `","case":"` + strings.Join(fields[1:len(fields)-1], "") + `","status":"` + fields[len(fields)-1] + "\"}\n")
	}
	return lines.String()
}

func TestOutcome(t *testing.T) {
	hung, late := proc.Exit{Stopped: "timed out", Hung: true}, proc.Exit{Stopped: "timed out"}
	for name, c := range map[string]struct {
		events    string
		exit      proc.Exit
		status    core.Outcome
		recovered bool
		stuck     string
	}{
		"another test only":        {events: events("A$B#mm passed"), status: core.Missing},
		"one case fails":           {events: events("A$B#m [1] passed", "A$B#m [2] failed"), status: core.Failed},
		"one case is skipped":      {events: events("A$B#m [1] skipped", "A$B#m [2] passed"), status: core.Passed},
		"a retry passes":           {events: events("A$B#m failed", "A$B#m passed"), status: core.Failed, recovered: true},
		"one case never recovers":  {events: events("A$B#m [1] failed", "A$B#m [1] passed", "A$B#m [2] failed"), status: core.Failed},
		"its teardown fails":       {events: events("A$B#m passed", "A$B#m failed"), status: core.Failed},
		"the outer set-up fails":   {events: events("A# failed"), status: core.Aborted},
		"the class teardown fails": {events: events("A$B#m passed", "A$B# failed"), status: core.Missing},
		"the class is disabled":    {events: events("A$B# skipped"), status: core.Skipped},
		"it hangs":                 {events: events("A$B#m [1] passed", "A$B#m [2] started"), exit: hung, status: core.Aborted, stuck: "A$B#m"},
		"time ends inside it":      {events: events("A$B#m [1] passed", "A$B#m [2] started"), exit: late, status: core.Missing},
		"a later test hangs":       {events: events("A$B#m passed", "C#n started"), exit: hung, status: core.Passed, stuck: "C#n"},
		"half a line":              {events: `{"id":"A$B#m","status":"passed`, status: core.Missing},
	} {
		result := readEventLines(c.exit, c.events)
		if got := result.Outcome("A$B#m", 0); got.Status != c.status || got.Recovered != c.recovered || result.Stuck != c.stuck {
			t.Errorf("%s: %+v, stuck at %q", name, got, result.Stuck)
		}
	}
}

func FuzzEvents(f *testing.F) {
	f.Add(events("A#m started", "A#m [1] failed", "A# skipped"))
	f.Fuzz(func(t *testing.T, lines string) {
		result := readEventLines(proc.Exit{}, lines)
		if outcome := result.Outcome("A#m", 0); (outcome.Status == core.Failed || outcome.Status == core.Aborted) != (outcome.Failure != nil) {
			t.Errorf("%+v", outcome)
		}
	})
}
