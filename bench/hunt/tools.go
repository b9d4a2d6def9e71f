package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"neuroflake/internal/base/atomicfile"
	"neuroflake/internal/core"
	"neuroflake/internal/track/testreport"
)

const (
	randomOrders = 20
	nonDex       = "edu.illinois:nondex-maven-plugin:2.2.1:nondex"
	// The oldest of the modules' own Surefire versions take no order from the command line.
	surefire = "org.apache.maven.plugins:maven-surefire-plugin:3.5.2:test"
)

var toolNames = []string{"plain", "nondex", "random", "hunt", "hunt-hash", "hunt-order", "untraced", "traced", "lines"}

type module struct{ root, folder, results string }

// measurement is what one tool did on one module.
type measurement struct {
	Seconds float64
	// Tests is how many ran, where the tool says.
	Tests int
	// Failed lists the tests that failed, or for hunt those proven flaky, or for lines those whose line did not fail.
	Failed []string
}

// huntReport is the part of hunt's JSON that the benchmark reads.
type huntReport struct {
	Tests   int
	Results []struct {
		ID       string
		Verdict  core.Verdict
		Causes   []core.Cause
		Findings []struct{ Reproduce string }
	}
	RootCauses []struct{} `json:"root_causes"`
}

func (m module) measure(tool string) (*measurement, error) {
	measured := &measurement{}
	var err error
	started := time.Now()
	switch tool {
	case "plain":
		err = m.surefire(measured, "test")
	case "random":
		for i := 0; i < randomOrders && err == nil; i++ {
			err = m.surefire(measured, surefire, "-Dsurefire.runOrder=random")
		}
	case "nondex":
		err = m.nonDex(measured)
	case "hunt":
		err = m.hunt(measured, tool, "--labels", filepath.Join(m.results, "labels.jsonl"))
	case "hunt-hash":
		err = m.hunt(measured, tool, "--experiment", string(core.HashOrder))
	case "hunt-order":
		err = m.hunt(measured, tool, "--experiment", string(core.Ordering))
	case "untraced", "traced":
		err = m.suiteRun(measured, tool == "traced")
	case "lines":
		err = m.lines(measured)
	}
	if err != nil {
		return nil, err
	}
	measured.Seconds = cmp.Or(measured.Seconds, time.Since(started).Seconds())
	slices.Sort(measured.Failed)
	measured.Failed = slices.Compact(measured.Failed)
	text, err := json.MarshalIndent(measured, "", " ")
	return measured, errors.Join(err, atomicfile.WriteBytes(filepath.Join(m.results, tool+".json"), text))
}

// call runs a program in the checkout. Tools exit with 1 when tests fail, which is what they are run for.
func (m module) call(args ...string) (stdout []byte, failed bool, err error) {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = m.root
	stdout, err = cmd.Output()
	if exit, exited := errors.AsType[*exec.ExitError](err); exited {
		if exit.ExitCode() == 1 {
			return stdout, true, nil
		}
		err = fmt.Errorf("%w: %s", err, exit.Stderr)
	}
	return stdout, false, err
}

func (m module) maven(args ...string) error {
	_, _, err := m.call(append([]string{"mvn", "-B", "-pl", m.folder}, args...)...)
	return err
}

// fresh runs Maven, and returns the files that it wrote into a folder of the module.
func (m module) fresh(folder, pattern string, args ...string) ([]string, error) {
	folder = filepath.Join(m.root, m.folder, folder)
	if err := errors.Join(os.RemoveAll(folder), m.maven(args...)); err != nil {
		return nil, err
	}
	paths, err := filepath.Glob(filepath.Join(folder, pattern))
	if len(paths) == 0 {
		return nil, errors.Join(err, fmt.Errorf("mvn %s wrote nothing in %s", args[0], folder))
	}
	return paths, nil
}

func (m module) surefire(measured *measurement, args ...string) error {
	paths, err := m.fresh("target/surefire-reports", "TEST-*.xml", args...)
	ran := map[string]bool{}
	for _, path := range paths {
		report, err := testreport.ReadFile(path)
		if err != nil {
			return err
		}
		for _, test := range report.Tests {
			if test.Outcome() != core.Skipped {
				ran[test.ID] = true
			}
			if test.Outcome().Unsuccessful() {
				measured.Failed = append(measured.Failed, test.ID)
			}
		}
	}
	measured.Tests = len(ran)
	return err
}

func (m module) nonDex(measured *measurement) error {
	paths, err := m.fresh(".nondex", "*/failures", nonDex)
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		for line := range strings.Lines(string(text)) {
			if id, _, _ := strings.Cut(strings.TrimSpace(line), "["); id != "" {
				measured.Failed = append(measured.Failed, id)
			}
		}
	}
	return err
}

func (m module) hunt(measured *measurement, tool string, flags ...string) error {
	// A changed POM makes hunt call Maven, as the peers must, and not reuse its last recording of the build.
	if err := os.Chtimes(filepath.Join(m.root, m.folder, "pom.xml"), time.Time{}, time.Now()); err != nil {
		return err
	}
	text, _, err := m.call(append([]string{"neuroflake", "hunt", m.folder, "--format", "json", "--no-history"}, flags...)...)
	var report huntReport
	if err := errors.Join(err, json.Unmarshal(text, &report)); err != nil {
		return err
	}
	measured.Tests = report.Tests
	for _, result := range report.Results {
		if result.Verdict == core.Flake {
			measured.Failed = append(measured.Failed, result.ID)
		}
	}
	return atomicfile.WriteBytes(filepath.Join(m.results, tool+".report"), text)
}

// lines runs every reproducing line of the default hunt through the shell, as a user would.
func (m module) lines(measured *measurement) error {
	var report huntReport
	if err := readJSON(filepath.Join(m.results, "hunt.report"), &report); err != nil {
		return err
	}
	for _, result := range report.Results {
		for _, finding := range result.Findings {
			output, failed, err := m.call("sh", "-c", finding.Reproduce)
			if measured.Tests++; err != nil || !failed || !bytes.Contains(output, []byte(result.ID)) {
				measured.Failed = append(measured.Failed, result.ID)
			}
		}
	}
	return nil
}

func readJSON(path string, into any) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, into)
}
