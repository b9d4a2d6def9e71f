// Package datasetreport says which labelled data was fetched or mined.
package datasetreport

import (
	"fmt"
	"io"
	"strings"

	"neuroflake/datasets"
	"neuroflake/internal/base/plaintext"
)

// Fetched starts the report of each fetch.
type Fetched struct {
	Schema  int    `json:"schema"`
	Dataset string `json:"dataset"`
	Folder  string `json:"folder"`
}

// FlakeBench is a download of that set.
type FlakeBench struct {
	Fetched
	Tests  int    `json:"tests"`
	SHA256 string `json:"sha256"`
}

// Checkouts lists the projects that were fetched, or in a dry run would be.
type Checkouts struct {
	Fetched
	DryRun    bool                `json:"dry_run"`
	Checkouts []datasets.Revision `json:"checkouts"`
}

// WriteText writes a summary for people.
func (f *FlakeBench) WriteText(w io.Writer) error {
	_, err := fmt.Fprintf(w, "FlakeBench's %d tests are in place, and their digests match.\n"+
		"Please cite Rahman, Dutta and Shi, Understanding and Improving Flaky Test Classification, OOPSLA 2025.%s", f.Tests, f.nextStep())
	return err
}

// WriteText writes a line for each project.
func (c *Checkouts) WriteText(w io.Writer) error {
	var text strings.Builder
	for _, r := range c.Checkouts {
		fmt.Fprintf(&text, "%s  %4d listed  %s\n", r.Commit[:12], r.Tests, r.Repository)
	}
	if !c.DryRun {
		text.WriteString(c.nextStep())
	}
	_, err := io.WriteString(w, text.String())
	return err
}

func (f Fetched) nextStep() string {
	return "\nEvaluate with: " + plaintext.Line(plaintext.Command("neuroflake", "eval", f.Folder)) + "\n"
}
