package historyreport

import (
	"fmt"
	"strings"
	"time"

	"neuroflake/internal/track/history"
)

// summarySentence says the summary in words.
func summarySentence(s history.Summary) string {
	parts := []string{}
	for _, status := range history.Statuses() {
		if s.Statuses[status] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", s.Statuses[status], status))
		}
	}
	if len(parts) == 0 {
		return "No recorded test matches."
	}
	return fmt.Sprintf("Tests: %d (%s). Runs: %d. Flakes: %d, which cost %s.", s.Tests, strings.Join(parts, ", "), s.Runs, s.Flakes, span(s.LostSeconds))
}

func span(seconds float64) string {
	duration := time.Duration(seconds * float64(time.Second))
	if duration >= time.Minute {
		return duration.Round(time.Second).String()
	}
	return duration.Round(time.Millisecond).String()
}

// note gives the start of a streak of failures, and the latest verdict.
func note(s *history.Stats) string {
	var notes []string
	if s.FailingSince != nil {
		notes = append(notes, strings.TrimSpace("failing since "+s.FailingSince.Name()+" "+s.FailingSince.Environment))
	}
	if s.Verdict != nil {
		notes = append(notes, strings.TrimSpace("rerun: "+string(s.Verdict.Verdict)+" "+strings.Join(s.Verdict.CauseNames(), " ")))
	}
	return strings.Join(notes, "; ")
}
