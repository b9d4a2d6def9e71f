package datasetreport

import (
	"fmt"
	"io"
	"strings"

	"neuroflake/features"
	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/predict/gitlabels"
)

// Mined says what was found in a repository's history.
type Mined struct {
	Schema  int    `json:"schema"`
	Project string `json:"project"`
	Head    string `json:"head"`
	// File is empty if there was nothing to write.
	File string `json:"file"`
	// Searched counts the commits whose subjects were read, and Commits lists those that speak of a flaky test.
	Searched int `json:"searched"`
	// Flaky, Fixed and Unlabelled count the rows. Causes splits up the first.
	Flaky      int                `json:"flaky"`
	Fixed      int                `json:"fixed"`
	Unlabelled int                `json:"unlabelled"`
	Causes     map[string]int     `json:"causes"`
	Commits    []gitlabels.Commit `json:"commits"`
}

// NewMined counts the rows of a result.
func NewMined(project, head, file string, result *gitlabels.Result) *Mined {
	m := &Mined{Schema: 1, Project: project, Head: head, File: file, Searched: result.Searched, Causes: map[string]int{}, Commits: result.Commits}
	for _, row := range result.Rows {
		switch row.Label {
		case gitlabels.Fixed:
			m.Fixed++
		case gitlabels.Unlabelled:
			m.Unlabelled++
		default:
			m.Flaky++
			m.Causes[row.Label]++
		}
	}
	return m
}

// WriteText writes the counts.
func (m *Mined) WriteText(w io.Writer) error {
	var text strings.Builder
	row := func(n int, what string) {
		if n > 0 {
			fmt.Fprintf(&text, "%7s  %s\n", plaintext.Number(n), what)
		}
	}
	fmt.Fprintf(&text, "Commits of %s that speak of a flaky test: %s of %s\n", plaintext.Line(m.Project), plaintext.Number(len(m.Commits)), plaintext.Number(m.Searched))
	const used, unread = "singles out a test", "could not be read"
	outcomes := map[gitlabels.Reason]int{}
	for _, commit := range m.Commits {
		switch {
		case len(commit.Tests) > 0:
			outcomes[used]++
		case commit.Error != "":
			outcomes[unread]++
		default:
			outcomes[commit.Passed]++
		}
	}
	for _, outcome := range []gitlabels.Reason{used, gitlabels.NoTest, gitlabels.TooManyTests, gitlabels.Repeat, unread} {
		row(outcomes[outcome], string(outcome))
	}
	if m.File != "" {
		fmt.Fprintf(&text, "\nTests written to %s:\n", plaintext.Line(m.File))
		for _, cause := range features.Causes() {
			row(m.Causes[string(cause)], "flaky, "+string(cause))
		}
		row(m.Causes[string(features.Flaky)], "flaky, cause unknown")
		row(m.Fixed, "fixed: the same tests after their repair")
		row(m.Unlabelled, "unlabelled: other tests of the same commits")
		fmt.Fprintf(&text, "\nThese labels are mined, and no run confirmed them; --format json lists the commits.\nTrain with: %s\n",
			plaintext.Line(plaintext.Command("neuroflake", "train", m.File, "--output", "team.model")))
	}
	_, err := io.WriteString(w, text.String())
	return err
}
