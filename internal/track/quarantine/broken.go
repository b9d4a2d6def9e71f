package quarantine

import (
	"fmt"
	"regexp"
	"strconv"

	"neuroflake/internal/track/history"
)

// rateFormat is how an entry's evidence gives the flake rate, and statedRate reads it back: a fresh clone has no other.
const rateFormat = "failed %d of %d runs on code that also passed"

var statedRate = regexp.MustCompile(`failed (\d{1,9}) of (\d{1,9}) runs`)

// knownRate is the highest of the rates in the history and in the entry's evidence.
func (e *Entry) knownRate(record *history.Record) history.Rate {
	known := record.Stats().KnownRate()
	for _, match := range statedRate.FindAllStringSubmatch(e.Evidence, -1) {
		failures, _ := strconv.Atoi(match[1])
		runs, _ := strconv.Atoi(match[2])
		stated := history.Rate{Failures: failures, Runs: runs}
		if failures > 0 && (known.Failures == 0 || stated.Estimate() > known.Estimate()) {
			known = stated
		}
	}
	return known
}

// brokenBecause says why the failures of the entry's test in a lane are no flake's, or returns "".
func (e *Entry) brokenBecause(record *history.Record, lane history.Lane) string {
	if v := record.BrokenVerdict(lane); v != nil {
		return "it failed every rerun on " + v.Revision.Name()
	}
	rate := e.knownRate(record)
	for _, streak := range record.Streaks(lane) {
		if !streak.IsUnlikely(rate) {
			continue
		}
		since := streak.Since().Name()
		if environment := streak.Since().Environment; environment != "" {
			since += " in the environment " + environment
		}
		if rate.Failures == 0 {
			return fmt.Sprintf("it has only failed since %s: %d times in a row", since, streak.Failures())
		}
		return fmt.Sprintf("it has only failed since %s: %d times in a row, where it flaked in %d of %d runs", since, streak.Failures(), rate.Failures, rate.Runs)
	}
	return ""
}
