package gotest

import (
	"bufio"
	"encoding/json"
	"os"
	"slices"
	"strings"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/proc"
	"neuroflake/internal/execute/runner"
	"neuroflake/internal/track/testreport"
)

func (g *goRunner) read(exit *proc.Exit, r runner.Request) *runner.Result {
	result := runner.NewResult(exit)
	report, err := testreport.ReadFile(exit.Output)
	if err != nil {
		return result
	}
	result.AddReport(report)
	if r.Repeat > 1 {
		numberRounds(result.Entries)
	}
	if report.Problem(testreport.Aborted) != nil || report.Problem(testreport.Truncated) != nil {
		g.blame(result, exit, r.ID)
	}
	return result
}

func numberRounds(entries []runner.Entry) {
	rounds := map[string]int{}
	for i, entry := range entries {
		entries[i].Round = rounds[entry.ID+entry.Case]
		rounds[entry.ID+entry.Case]++
	}
}

// blame corrects a run that hung or crashed. The report fails every unfinished
// test, but those that were paused or ran beside others are not shown to be at fault.
func (g *goRunner) blame(result *runner.Result, exit *proc.Exit, requested string) {
	active, open, lastFailed := g.unfinished(exit.Output)
	var dropped []runner.Entry
	for i, entry := range slices.Backward(result.Entries) {
		if name := entry.ID + entry.Case; open[name] {
			delete(open, name) // Earlier rounds did end.
			if len(active) != 1 || entry.ID != active[0] || result.Stopped {
				dropped = append(dropped, entry)
				result.Entries[i].Status, result.Entries[i].Failure = core.Missing, &testreport.Failure{Message: result.Problem}
			}
		}
	}
	for _, entry := range dropped {
		result.Retract(entry)
		if len(active) == 1 && entry.ID == active[0] {
			result.Unfinished(entry, exit)
		}
	}
	if exit.Stopped != "" && !exit.Hung {
		return
	}
	result.Stuck = lastFailed
	for _, id := range active {
		if result.Stuck == lastFailed || id != requested {
			result.Stuck = id
		}
	}
}

// unfinished returns the test functions that were running at the end, all
// tests and subtests that had started and not ended, and the function that failed last.
func (g *goRunner) unfinished(output string) (active []string, open map[string]bool, lastFailed string) {
	open = map[string]bool{}
	file, err := os.Open(output)
	if err != nil {
		return nil, open, ""
	}
	defer file.Close()
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, 64<<20)
	for lines.Scan() {
		var event struct{ Action, Test string }
		if json.Unmarshal(lines.Bytes(), &event) != nil || event.Test == "" {
			continue
		}
		id := core.JoinID(g.path, event.Test)
		switch event.Action {
		case "run", "cont":
			if open[id] = true; !strings.Contains(event.Test, "/") {
				active = append(active, id)
			}
		case "pause", "pass", "skip", "fail":
			open[id] = event.Action == "pause"
			active = slices.DeleteFunc(active, func(other string) bool { return other == id })
		}
		if event.Action == "fail" && !strings.Contains(event.Test, "/") {
			lastFailed = id
		}
	}
	return active, open, lastFailed
}
