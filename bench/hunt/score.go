package main

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"neuroflake/internal/core"
)

// score prints a row for each module, and then the totals.
func score(w io.Writer, out, labels string) error {
	listed, err := readLabels(labels)
	if err != nil {
		return err
	}
	folders, err := os.ReadDir(out)
	if err != nil {
		return err
	}
	var peers, found, flakes, unlisted, lines, badLines int
	var missed []string
	ratios := map[string][]float64{}
	fmt.Fprintln(w, "| Module | Tests | Peers | Of those, found | `hunt` | Root causes | Plain | NonDex | Hash order | 20 orders | Ordering | `hunt` |\n|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|")
	for _, folder := range folders {
		tools, report := map[string]measurement{}, huntReport{}
		for _, tool := range toolNames {
			var measured measurement
			if err := readJSON(filepath.Join(out, folder.Name(), tool+".json"), &measured); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
			tools[tool] = measured
		}
		if err := readJSON(filepath.Join(out, folder.Name(), "hunt.report"), &report); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		byPeers := without(slices.Concat(tools["nondex"].Failed, tools["random"].Failed), tools["plain"].Failed)
		byHunt := tools["hunt"].Failed
		own := without(byPeers, byHunt)
		peers, found, flakes, missed = peers+len(byPeers), found+len(byPeers)-len(own), flakes+len(byHunt), append(missed, own...)
		unlisted += len(without(byHunt, listed))
		lines, badLines = lines+tools["lines"].Tests, badLines+len(tools["lines"].Failed)
		fmt.Fprintf(w, "| %s | %d | %d | %d | %d | %d |", folder.Name(), tools["plain"].Tests, len(byPeers), len(byPeers)-len(own), len(byHunt), len(report.RootCauses))
		for _, tool := range []string{"plain", "nondex", "hunt-hash", "random", "hunt-order", "hunt"} {
			if seconds := tools[tool].Seconds; seconds > 0 {
				fmt.Fprintf(w, " %.0f s |", seconds)
			} else {
				fmt.Fprint(w, " |")
			}
		}
		fmt.Fprintln(w)
		for tool, peer := range map[string]string{"hunt": "plain", "hunt-hash": "nondex", "hunt-order": "random", "traced": "untraced"} {
			if tools[tool].Seconds > 0 && tools[peer].Seconds > 0 {
				ratios[tool] = append(ratios[tool], tools[tool].Seconds/tools[peer].Seconds)
			}
		}
	}
	fmt.Fprintf(w, "\nhunt found %d of the peers' %d flakes, and %d in all; IDoFT does not list %d of those.\n", found, peers, flakes, unlisted)
	fmt.Fprintf(w, "%d of %d lines did not reproduce their flake.\n", badLines, lines)
	fmt.Fprintf(w, "Median time: %.1f times a plain run; hash order %.2f times NonDex; ordering %.2f times the random orders; traced %.2f times untraced.\n",
		median(ratios["hunt"]), median(ratios["hunt-hash"]), median(ratios["hunt-order"]), median(ratios["traced"]))
	fmt.Fprintf(w, "Missed:\n  %s\n", strings.Join(missed, "\n  "))
	return nil
}

// without returns the distinct ids that are not among the others.
func without(ids, others []string) []string {
	distinct := slices.Compact(slices.Sorted(slices.Values(ids)))
	return slices.DeleteFunc(distinct, func(id string) bool { return slices.Contains(others, id) })
}

func median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

// readLabels returns the ids of IDoFT's tests, which it writes as pkg.Class.method[case].
func readLabels(path string) ([]string, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("-labels: %w", err)
	}
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil || len(rows) == 0 || !slices.Contains(rows[0], "test") {
		return nil, errors.Join(err, fmt.Errorf("%s: no test column", path))
	}
	var ids []string
	for _, row := range rows[1:] {
		name, _, _ := strings.Cut(row[slices.Index(rows[0], "test")], "[")
		if dot := strings.LastIndexByte(name, '.'); dot > 0 {
			ids = append(ids, core.JoinID(name[:dot], name[dot+1:]))
		}
	}
	return ids, nil
}
