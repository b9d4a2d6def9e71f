package main

import (
	"errors"
	"fmt"
	"os"
	"strconv"

	"neuroflake/internal/base/csvfile"
)

type test struct {
	row, class        string
	risk, failureRate float64
}

func (t test) isFlaky() bool { return t.failureRate > 0 && t.failureRate < 1 }

type project struct {
	name  string
	tests []test
}

func readTable(path string, names ...string) ([]csvfile.Record, error) {
	raw, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var columns []csvfile.Column
	for _, name := range names {
		columns = append(columns, csvfile.Column{Name: name, Required: true})
	}
	records, err := csvfile.Parse(raw, columns...)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return records, nil
}

// readRisks returns the risks by project and row, and their mean.
func readRisks(path string) (map[[2]string]float64, float64, error) {
	records, err := readTable(path, "row", "project", "risk")
	if err != nil {
		return nil, 0, err
	}
	risks, mean := map[[2]string]float64{}, 0.0
	for _, record := range records {
		risk, err := strconv.ParseFloat(record.Get("risk"), 64)
		if err != nil {
			return nil, 0, fmt.Errorf("%s:%d: %w", path, record.Line, err)
		}
		risks[[2]string{record.Get("project"), record.Get("row")}] = risk
		mean += risk / float64(len(records))
	}
	return risks, mean, nil
}

// load keeps the tests that never passed, since they cost runs too. They have no prediction, and get the mean risk.
func load(testsPath, predictionsPath string) ([]project, error) {
	records, err := readTable(testsPath, "project", "class", "failing_runs", "passing_runs")
	risks, meanRisk, risksErr := readRisks(predictionsPath)
	if err := errors.Join(err, risksErr); err != nil {
		return nil, err
	}
	var projects []project
	positions := map[string]int{}
	for i, record := range records {
		failing, failingErr := strconv.Atoi(record.Get("failing_runs"))
		passing, passingErr := strconv.Atoi(record.Get("passing_runs"))
		if err := errors.Join(failingErr, passingErr); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", testsPath, record.Line, err)
		}
		name, row := record.Get("project"), strconv.Itoa(i+1)
		risk, predicted := risks[[2]string{name, row}]
		if !predicted && passing > 0 {
			return nil, fmt.Errorf("%s has no risk for row %s, of %s", predictionsPath, row, name)
		} else if !predicted {
			risk = meanRisk
		}
		if _, known := positions[name]; !known {
			positions[name], projects = len(projects), append(projects, project{name: name})
		}
		p := &projects[positions[name]]
		p.tests = append(p.tests, test{row, record.Get("class"), risk, float64(failing) / float64(max(failing+passing, 1))})
	}
	return projects, nil
}
