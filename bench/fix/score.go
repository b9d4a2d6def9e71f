package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/fix"
	"neuroflake/internal/execute/hunt"
)

var kinds = []string{"Order-dependent and non-idempotent", "Hash order", "Timing, clock and races"}

func kindOf(cause core.Cause) string {
	switch cause {
	case core.Ordering, core.EnvLeak:
		return kinds[0]
	case core.HashOrder:
		return kinds[1]
	}
	return kinds[2]
}

// tally counts what is repaired in the tests alone, what with --production too, and all. A root cause counts once all its tests do.
type tally struct{ roots, tests [3]int }

func (t *tally) add(root hunt.RootCause, reports [2]*fix.Report) {
	var mended [3]int
	for _, id := range root.Tests {
		mends := func(report *fix.Report) bool {
			isLeft := slices.ContainsFunc(report.Unfixed, func(u fix.Unfixed) bool { return u.ID == id && u.Cause == root.Cause })
			return !isLeft && slices.ContainsFunc(report.Patches, func(p fix.Patch) bool { return slices.Contains(p.Tests, id) })
		}
		for i, counts := range []bool{mends(reports[0]), mends(reports[0]) || mends(reports[1]), true} {
			if counts {
				mended[i]++
			}
		}
	}
	for i, count := range mended {
		if t.tests[i] += count; count == len(root.Tests) {
			t.roots[i]++
		}
	}
}

func (t *tally) String() string {
	cell := func(n [3]int, i int) string { return fmt.Sprintf("%d of %d", n[i], n[2]) }
	return cell(t.roots, 0) + " | " + cell(t.tests, 0) + " | " + cell(t.roots, 1) + " | " + cell(t.tests, 1)
}

func score(w io.Writer, out string, aside []string) error {
	files, err := filepath.Glob(filepath.Join(out, "*", inTestsFile))
	if len(files) == 0 {
		return errors.Join(err, fmt.Errorf("%s holds no results", out))
	}
	totals := map[string]*tally{}
	fmt.Fprintln(w, "| Module | Root causes | Tests | With `--production`: root causes | Tests | Patches | Tests that they break |\n|---|--:|--:|--:|--:|--:|--:|")
	for _, file := range files {
		folder, proven, audited, reports := filepath.Dir(file), hunt.Report{}, audit{}, [2]*fix.Report{{}, {}}
		second := readJSON(filepath.Join(folder, productionFile), reports[1])
		if errors.Is(second, fs.ErrNotExist) {
			second = nil
		}
		if err := errors.Join(readJSON(file, reports[0]), second, readJSON(filepath.Join(folder, huntFile), &proven), readJSON(filepath.Join(folder, auditFile), &audited)); err != nil {
			return err
		}
		own, set := &tally{}, map[bool]string{false: "Development", true: "Set aside"}[slices.Contains(aside, filepath.Base(folder))]
		for _, root := range proven.RootCauses {
			row := set + " | " + kindOf(root.Cause)
			if totals[row] == nil {
				totals[row] = &tally{}
			}
			totals[row].add(root, reports)
			own.add(root, reports)
		}
		fmt.Fprintf(w, "| %s | %s | %d | %d |\n", filepath.Base(folder), own, len(reports[0].Patches)+len(reports[1].Patches), len(audited.Broken))
	}
	fmt.Fprintln(w, "\n| Modules | Cause | Root causes | Tests | With `--production`: root causes | Tests |\n|---|---|--:|--:|--:|--:|")
	for _, set := range []string{"Development", "Set aside"} {
		for _, kind := range kinds {
			if row := set + " | " + kind; totals[row] != nil {
				fmt.Fprintf(w, "| %s | %s |\n", row, totals[row])
			}
		}
	}
	return nil
}
