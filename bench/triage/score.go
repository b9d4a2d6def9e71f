package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"

	"neuroflake/internal/base/interval"
)

const uncertain = "uncertain"

type tally struct{ right, wrong, uncertain int }

func (t *tally) cases() int { return t.right + t.wrong + t.uncertain }

// labelOfCase judges a case by its worst answer: one confident mistake makes it
// wrong, and it is uncertain if no failure got a confident label.
func labelOfCase(labels []string, truth string) string {
	label := uncertain
	for _, given := range labels {
		if given != uncertain && given != truth {
			return given
		} else if given == truth {
			label = truth
		}
	}
	return label
}

func triageCase(dir string) (answer, []string, error) {
	var a answer
	text, err := os.ReadFile(filepath.Join(dir, "answer.json"))
	if err == nil {
		err = json.Unmarshal(text, &a)
	}
	if err != nil {
		return a, nil, err
	}
	args := []string{"triage", "--format", "json", "--exit-code", strconv.Itoa(a.ExitCode), "--log", filepath.Join(dir, "out", "build.log")}
	cmd := exec.Command("neuroflake", append(args, reportsIn(filepath.Join(dir, "out"))...)...)
	cmd.Dir = filepath.Join(dir, "repo")
	output, runErr := cmd.Output()
	var document struct{ Failures []struct{ Label string } }
	if err := json.Unmarshal(output, &document); err != nil {
		return a, nil, fmt.Errorf("triage of %s: %w", dir, errors.Join(runErr, err))
	}
	var labels []string
	for _, failure := range document.Failures {
		labels = append(labels, failure.Label)
	}
	return a, labels, nil
}

func score(w io.Writer, folder string) error {
	answers, _ := filepath.Glob(filepath.Join(folder, "*", "answer.json"))
	if len(answers) == 0 {
		return fmt.Errorf("%s holds no cases; generate them first", folder)
	}
	tallies := map[string]*tally{"all": {}, "truth " + realBug: {}}
	for _, file := range answers {
		a, labels, err := triageCase(filepath.Dir(file))
		if err != nil {
			return err
		}
		label := labelOfCase(labels, a.Truth)
		if label != a.Truth {
			fmt.Fprintf(w, "%s: %s, not %s\n", filepath.Base(filepath.Dir(file)), label, a.Truth)
		}
		for _, group := range []string{"all", "truth " + a.Truth, "runner " + a.Runner, "kind " + a.Kind, fmt.Sprint("history ", a.HasHistory)} {
			if tallies[group] == nil {
				tallies[group] = &tally{}
			}
			tallies[group].add(label, a.Truth)
		}
	}
	fmt.Fprintln(w, "\n| Cases | Right | Wrong | Uncertain |\n|---|--:|--:|--:|")
	for _, group := range slices.Sorted(maps.Keys(tallies)) {
		fmt.Fprintf(w, "| %s | %d | %d | %d |\n", group, tallies[group].right, tallies[group].wrong, tallies[group].uncertain)
	}
	all, bugs := tallies["all"], tallies["truth "+realBug]
	_, err := fmt.Fprintf(w, "\nright among confident: %s\nuncertain: %s\nreal bugs given another label: %s\n",
		share(all.right, all.right+all.wrong), share(all.uncertain, all.cases()), share(bugs.wrong, bugs.cases()))
	return err
}

func (t *tally) add(label, truth string) {
	switch label {
	case truth:
		t.right++
	case uncertain:
		t.uncertain++
	default:
		t.wrong++
	}
}

func share(part, whole int) string {
	r := interval.Wilson(part, whole)
	return fmt.Sprintf("%d of %d, %.1f%% (%.1f to %.1f)", part, whole, 100*float64(part)/float64(max(1, whole)), 100*r.Low, 100*r.High)
}
