package datasets

import (
	"crypto/sha256"
	_ "embed"
	"encoding/hex"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"neuroflake/internal/base/csvfile"
)

const (
	flakeBenchFile = "flakebench.csv"
	flakyCatFile   = "flakycat.csv"
	cleanFile      = "clean.csv"
	notClean       = "removed by cleaning"

	// flakeBenchFingerprint covers each row's project and label, in order.
	flakeBenchFingerprint = "2fde5af0eed319c7c868d91825ae3f9392f9aa809f4f38aa0fc67f7207a881cc"
)

// uncleanRows lists the rows of FlakeBench that cleaning drops, as numbers and ranges.
//
//go:embed flakebench_unclean.txt
var uncleanRows string

// upstreamFile is one of FlakeBench's published test sets, each of which is a fold.
type upstreamFile struct {
	name, sha256 string
	rows         int
}

func flakeBenchFiles() []upstreamFile {
	return []upstreamFile{
		{"test_set_1.csv", "0421791fc329723870d6a35c396c1cec39a2c463c608dba697e47590e484f1ff", 2229},
		{"test_set_2.csv", "9a01078367a071edf27d94fe9e053b8df805f08568e9d5eff28bec1c1800b6db", 2181},
		{"test_set_3.csv", "010d3d09cefa8dcaf7fcbace9258740a782fb7c8f9de49bd36792cefc78306b4", 2199},
		{"test_set_4.csv", "abf5629827247b41006ccd2fa3e9d6a8367d5bfc70ef762ec685336ac84f6beb", 1965},
	}
}

func (l *loader) loadFlakeBench(folder string) (*Set, error) {
	path := filepath.Join(folder, flakeBenchFile)
	set, err := l.loadTable(path)
	switch {
	case err != nil:
		return nil, err
	case holds(folder, cleanFile):
		return set, applyCleanList(set, filepath.Join(folder, cleanFile))
	case set.Kind != FlakeBench:
		set.Warnings = append(set.Warnings, path+" is not the published FlakeBench, so its list of clean rows does not apply")
	}
	return set, nil
}

// recogniseFlakeBench gives the published set its folds and cleaning, whatever its file is called.
func recogniseFlakeBench(set *Set) {
	hash := sha256.New()
	for _, row := range set.Rows {
		fmt.Fprintf(hash, "%s %s\n", row.Project, row.Label)
	}
	if hex.EncodeToString(hash.Sum(nil)) != flakeBenchFingerprint {
		return
	}
	set.Name, set.Kind = string(FlakeBench), FlakeBench
	rows := set.Rows
	for i, file := range flakeBenchFiles() {
		for j := range file.rows {
			if rows[j].Fold == 0 {
				rows[j].Fold = i + 1
			}
		}
		rows = rows[file.rows:]
	}
	for _, span := range strings.Fields(uncleanRows) {
		from, to, _ := strings.Cut(span, "-")
		// The list is built in, and a test compares it with its source.
		first, _ := strconv.Atoi(from)
		last, _ := strconv.Atoi(to)
		for number := first; number <= max(first, last); number++ {
			set.Rows[number-1].Excluded = notClean
		}
	}
}

func applyCleanList(set *Set, path string) error {
	for i := range set.Rows {
		set.Rows[i].Excluded = notClean
	}
	return eachRecord(path, []csvfile.Column{{Name: "row", Required: true}}, func(record csvfile.Record) error {
		number, err := wholeNumber("row", record.Get("row"), 1)
		if err != nil {
			return err
		}
		if number > len(set.Rows) {
			return fmt.Errorf("lists row %d, but the set has %d", number, len(set.Rows))
		}
		set.Rows[number-1].Excluded = ""
		return nil
	})
}
