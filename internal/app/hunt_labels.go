package app

import (
	"encoding/csv"
	"encoding/json"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"neuroflake/features"
	"neuroflake/internal/base/atomicfile"
	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/base/textfile"
	"neuroflake/internal/core"
	"neuroflake/internal/execute/hunt"
	"neuroflake/internal/project/checkout"
	"neuroflake/internal/track/history"
)

// maxLabelSourceBytes is far above the size of any file that people write tests in.
const maxLabelSourceBytes = 16 << 20

// huntLabel is a row that train reads.
type huntLabel struct {
	Project string         `json:"project"`
	Name    string         `json:"name"`
	Label   features.Class `json:"label"`
	// PassingRuns tells train that the label comes from runs, so that it may calibrate the risk.
	PassingRuns int `json:"passing_runs"`
	// Conditions are those that fail a flaky test, or that any other survived.
	Conditions []string `json:"conditions"`
	// File starts at the top of the checkout. It gives the language, and in some part of the id.
	File string `json:"file"`
	Code string `json:"code"`
}

// writeHuntLabels writes the flakes, and the tests that survived every experiment. Broken and doubtful tests are neither.
func writeHuntLabels(path, dir string, report *hunt.Report, warn Warn) error {
	top := &checkout.Checkout{Root: checkout.RootOf(dir)}
	project := filepath.Base(top.Root)
	var labels []huntLabel
	for _, result := range report.Results {
		if result.Verdict != core.Flake {
			continue
		}
		label := huntLabel{Project: project, Name: result.ID, Label: history.ClassOf(result.Causes), PassingRuns: 1, File: result.File}
		if result.CauseIsGuess {
			label.Label = features.Flaky
		}
		for _, finding := range result.Findings {
			label.Conditions, label.PassingRuns = append(label.Conditions, finding.Evidence), label.PassingRuns+finding.ControlPasses
		}
		labels = append(labels, label)
	}
	for _, survivor := range report.Survivors {
		labels = append(labels, huntLabel{Project: project, Name: survivor.ID, Label: features.NonFlaky,
			PassingRuns: 1 + len(survivor.Conditions), Conditions: append([]string{}, survivor.Conditions...), File: survivor.File})
	}
	labels, omitted := withHuntSources(labels, top)
	if len(omitted) > 0 {
		warn.Printf("%d tests got no label, as train could not read them from their own file; the first is %s", len(omitted), omitted[0])
	}
	return atomicfile.Write(path, func(w io.Writer) error {
		if strings.EqualFold(filepath.Ext(path), ".csv") {
			return writeHuntLabelsCSV(w, labels)
		}
		encoder := json.NewEncoder(w)
		for _, label := range labels {
			if err := encoder.Encode(label); err != nil {
				return err
			}
		}
		return nil
	})
}

// withHuntSources gives each label its test's whole file, and sets aside the tests that train would not find there.
func withHuntSources(labels []huntLabel, top *checkout.Checkout) (kept []huntLabel, omitted []string) {
	sources := map[string]string{}
	for _, label := range labels {
		code, isRead := sources[label.File]
		if !isRead {
			text, _ := textfile.Read(label.File, maxLabelSourceBytes) // Its tests are then omitted, and counted.
			code, sources[label.File] = string(text), string(text)
		}
		if relative, isInside := top.Relative(label.File); isInside {
			label.File = relative
		}
		if history.CheckLabelSource(label.File, code, label.Name) != nil {
			omitted = append(omitted, label.Name)
			continue
		}
		label.Code = code
		kept = append(kept, label)
	}
	return kept, omitted
}

func writeHuntLabelsCSV(w io.Writer, labels []huntLabel) error {
	rows := [][]string{{"project", "name", "label", "passing_runs", "conditions", "code", "file"}}
	for _, l := range labels {
		rows = append(rows, []string{plaintext.Cell(l.Project), plaintext.Cell(l.Name), string(l.Label), strconv.Itoa(l.PassingRuns), strings.Join(l.Conditions, "; "), l.Code, plaintext.Cell(l.File)})
	}
	return csv.NewWriter(w).WriteAll(rows)
}
