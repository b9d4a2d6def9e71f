package cli

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// parseTime reads a date or an RFC 3339 time. An empty text is the zero time.
func parseTime(flag, text string) (time.Time, error) {
	for _, layout := range []string{time.RFC3339, time.DateOnly} {
		if parsed, err := time.Parse(layout, text); err == nil || text == "" {
			return parsed, nil
		}
	}
	return time.Time{}, badInput(fmt.Errorf("--%s %q: use a date like 2027-01-31, or a time like 2027-01-31T14:00:00Z", flag, text))
}

// parseDays reads a number of days, as in 30d.
func parseDays(text string) (int, bool) {
	number, isDays := strings.CutSuffix(text, "d")
	days, err := strconv.ParseUint(number, 10, 16)
	return int(days), isDays && err == nil
}
