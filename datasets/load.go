package datasets

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"neuroflake/internal/lang/languages"
)

// Options says how sets are loaded.
type Options struct {
	// Families names tables with the columns project and family, which add to the built-in one.
	Families []string
	// FlakyList names the list of flaky tests of the one folder that is a plain checkout.
	FlakyList string
}

// Load reads and validates the set at path, a folder or a file.
func Load(path string, options Options) (*Set, error) {
	sets, err := LoadAll([]string{path}, options)
	if err != nil {
		return nil, err
	}
	return sets[0], nil
}

// LoadAll loads sets that will be used together: a family that one of them declares holds in all.
func LoadAll(paths []string, options Options) ([]*Set, error) {
	l := loader{families: builtInFamilies(), flakyList: options.FlakyList}
	for _, path := range options.Families {
		if err := l.families.addFile(path); err != nil {
			return nil, err
		}
	}
	sets := make([]*Set, len(paths))
	for i, path := range paths {
		set, err := l.load(path)
		if err != nil {
			return nil, err
		}
		if len(set.Rows)+len(set.Checkouts) == 0 {
			return nil, fmt.Errorf("%s: holds no tests", path)
		}
		sets[i] = set
	}
	if l.flakyList != "" {
		return nil, fmt.Errorf("%s: a list of flaky tests needs a folder of %s sources to go with it", l.flakyList, languages.Layouts().Names())
	}
	for _, set := range sets {
		l.families.assign(set)
		set.SHA256 = digest(set)
	}
	return sets, nil
}

type loader struct {
	families  *families
	flakyList string // Emptied once a checkout has taken it.
}

func (l *loader) load(path string) (*Set, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return l.loadTable(path)
	}
	switch {
	case holds(path, flakeBenchFile):
		return l.loadFlakeBench(path)
	case holds(path, flakyCatFile):
		set, err := l.loadTable(filepath.Join(path, flakyCatFile))
		if err == nil {
			set.Kind = FlakyCat
		}
		return set, err
	case holds(path, testsFile) && sourcesFile(path) != "":
		return l.loadClassFiles(path)
	case holds(path, checkoutsFile):
		return loadCheckouts(path)
	}
	return l.loadCheckout(path)
}

func holds(folder, name string) bool {
	_, err := os.Stat(filepath.Join(folder, name))
	return !errors.Is(err, os.ErrNotExist)
}

func folderName(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	return filepath.Base(path)
}

func fileStem(path string) string {
	name := strings.TrimSuffix(filepath.Base(path), ".gz")
	return strings.TrimSuffix(name, filepath.Ext(name))
}

func digest(set *Set) string {
	hash := sha256.New()
	for _, row := range set.Rows {
		fmt.Fprintf(hash, "%q %s %s %q %d\n", row.Project, row.Label, row.Origin, row.Method, len(row.Source))
		hash.Write(row.Source)
	}
	for _, checkout := range set.Checkouts {
		fmt.Fprintf(hash, "%q %q\n", checkout.Project, checkout.Commit)
		for _, listed := range checkout.Listed {
			fmt.Fprintf(hash, "%q %q %s\n", listed.Within, listed.ID, listed.Label)
		}
	}
	return hex.EncodeToString(hash.Sum(nil))
}
