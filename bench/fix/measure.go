package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"neuroflake/internal/base/atomicfile"
	"neuroflake/internal/core"
	"neuroflake/internal/execute/fix"
	"neuroflake/internal/track/testreport"
)

// The files of one module's results. bench/hunt writes the first.
const (
	huntFile       = "hunt.report"
	inTestsFile    = "fix.report"
	productionFile = "fix-production.report"
	auditFile      = "fix-audit.json"
)

type module struct{ root, folder, results string }

// audit is what the patches do to the module's tests, by git and Maven alone.
type audit struct {
	// Passed counts the tests that pass with the patches, and Broken lists those that pass only without them.
	Passed int
	Broken []string
}

// measure repairs what it can in the tests, and then the rest with --production where that was asked for.
func (m module) measure() error {
	first, err := m.fix(inTestsFile)
	if err != nil {
		return err
	}
	reports, withheld := []*fix.Report{first}, []string{}
	for _, left := range first.Unfixed {
		if strings.Contains(left.Reason, "--production") {
			withheld = append(withheld, left.ID)
		}
	}
	if len(withheld) > 0 {
		second, err := m.fix(productionFile, append(withheld, "--production")...)
		if err != nil {
			return err
		}
		reports = append(reports, second)
	}
	var total audit
	for _, report := range reports {
		if err := m.audit(report, &total); err != nil {
			return err
		}
	}
	text, err := json.MarshalIndent(total, "", " ")
	return errors.Join(err, atomicfile.WriteBytes(filepath.Join(m.results, auditFile), text))
}

// fix keeps a report that is there already, so that a run which was cut short can go on.
func (m module) fix(file string, args ...string) (*fix.Report, error) {
	file, report := filepath.Join(m.results, file), &fix.Report{}
	if readJSON(file, report) == nil && report.Stopped == "" {
		return report, nil
	}
	cmd := exec.Command("neuroflake", append([]string{"fix", "--from", filepath.Join(m.results, huntFile), "--budget", "1h", "-o", "json=" + file, "-o", "text=" + file + ".txt"}, args...)...)
	cmd.Dir = m.root
	if out, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != 0 && cmd.ProcessState.ExitCode() != 1 {
		return nil, fmt.Errorf("neuroflake fix failed: %s", out)
	}
	report = &fix.Report{}
	return report, readJSON(file, report)
}

func readJSON(path string, into any) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, into)
}

func (m module) audit(report *fix.Report, total *audit) error {
	if len(report.Patches) == 0 {
		return nil
	}
	var series strings.Builder
	for _, patch := range report.Patches {
		series.WriteString(patch.Diff)
	}
	after, err := m.outcomesWith(series.String())
	if err != nil {
		return err
	}
	var failed []string
	for id, outcome := range after {
		if outcome == core.Passed {
			total.Passed++
		} else if outcome != core.Skipped {
			failed = append(failed, id)
		}
	}
	if len(failed) == 0 {
		return nil
	}
	before, err := m.outcomesWith("")
	total.Broken = append(total.Broken, slices.DeleteFunc(failed, func(id string) bool { return before[id] != core.Passed })...)
	return err
}

// outcomesWith runs the module's tests under Maven, in a fresh clone with a diff applied.
func (m module) outcomesWith(diff string) (map[string]core.Outcome, error) {
	clone, err := os.MkdirTemp("", "audit")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(clone)
	for _, args := range [][]string{
		{"git", "clone", "--quiet", "--shared", m.root, clone},
		{"git", "-C", clone, "apply", "--allow-empty"},
		{"mvn", "-B", "-f", clone, "-pl", m.folder, "-Dmaven.test.failure.ignore", "test"},
	} {
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Stdin = strings.NewReader(diff)
		if out, err := cmd.CombinedOutput(); err != nil {
			return nil, fmt.Errorf("%v: %w: %s", args, err, out[max(0, len(out)-2000):])
		}
	}
	paths, err := filepath.Glob(filepath.Join(clone, m.folder, "target/surefire-reports/TEST-*.xml"))
	if len(paths) == 0 {
		return nil, errors.Join(err, errors.New("maven wrote no report"))
	}
	outcomes := map[string]core.Outcome{}
	for _, path := range paths {
		report, err := testreport.ReadFile(path)
		if err != nil {
			return nil, err
		}
		for _, test := range report.Tests {
			outcomes[test.ID+test.Case] = test.Outcome()
		}
	}
	return outcomes, nil
}
