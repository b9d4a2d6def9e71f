package datasets

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"neuroflake/features"
	"neuroflake/internal/base/csvfile"
	"neuroflake/internal/base/textfile"
	"neuroflake/internal/core"
	"neuroflake/internal/project/checkout"
)

const checkoutsFile = "checkouts.csv"

// ErrNotASet means that a folder has none of the known layouts, and no list of flaky tests.
var ErrNotASet = errors.New("not a data set")

// Checkout is a source tree with a list of its flaky tests. Its other tests are unlabelled, not proven stable.
type Checkout struct {
	Project, Family string
	Folder          string
	Commit          string // Empty when the list does not say.
	Listed          []Listed
}

// Listed is one entry of a checkout's list of flaky tests.
type Listed struct {
	ID     string // package.Class#method
	Within string // The module's folder or the file, with forward slashes; empty for anywhere.
	Label  features.Class
}

func listColumns() []csvfile.Column {
	return []csvfile.Column{
		{Name: "test", Aliases: []string{"id", "test_name", "Fully-Qualified Test Name (packageName.ClassName.methodName)",
			"Pytest Test Name (PathToFile::TestClass::TestMethod or PathToFile::TestMethod)"}, Required: true},
		{Name: "module", Aliases: []string{"module path", "file"}},
		{Name: "label", Aliases: []string{"cause"}},
		{Name: "flaky", Aliases: []string{"is_flaky"}},
		{Name: "idoft_category", Aliases: []string{"category"}},
		{Name: "sha", Aliases: []string{"sha detected", "commit"}},
	}
}

// loadCheckouts reads a folder with one checkout for each project of its checkouts.csv.
func loadCheckouts(folder string) (*Set, error) {
	var checkouts []Checkout
	places := map[string]int{}
	columns := append(listColumns(), csvfile.Column{Name: "project", Required: true})
	err := eachRecord(filepath.Join(folder, checkoutsFile), columns, func(record csvfile.Record) error {
		project := record.Get("project")
		if err := checkFolderName(project); err != nil {
			return err
		}
		if _, seen := places[project]; !seen {
			places[project] = len(checkouts)
			checkouts = append(checkouts, Checkout{Project: project, Folder: filepath.Join(folder, project), Commit: record.Get("sha")})
		}
		checkout := &checkouts[places[project]]
		if checkout.Commit != record.Get("sha") && isFolder(checkout.Folder) {
			return fmt.Errorf("%s is listed at two commits: keep the rows of the one that is checked out", project)
		}
		return checkout.list(record)
	})
	if err != nil {
		return nil, err
	}
	set := &Set{Name: folderName(folder), Kind: Checkouts}
	for _, checkout := range checkouts {
		if isFolder(checkout.Folder) {
			set.Checkouts = append(set.Checkouts, checkout)
		} else {
			set.Warnings = append(set.Warnings, fmt.Sprintf("%s is missing, so its %d listed tests are left out", checkout.Folder, len(checkout.Listed)))
		}
	}
	if len(set.Checkouts) == 0 {
		return nil, fmt.Errorf("%s: none of the projects in %s has a folder here", folder, checkoutsFile)
	}
	return set, nil
}

func checkFolderName(project string) error {
	if !filepath.IsLocal(project) || project == "." || strings.ContainsAny(project, `/\`) {
		return fmt.Errorf("the project %.60q is not the name of a folder", project)
	}
	return nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// loadCheckout reads a team's own checkout.
func (l *loader) loadCheckout(folder string) (*Set, error) {
	list := l.flakyList
	l.flakyList = ""
	for _, name := range []string{"flaky-tests.csv", "flaky-tests.txt"} {
		if list == "" && holds(folder, name) {
			list = filepath.Join(folder, name)
		}
	}
	if list == "" {
		return nil, fmt.Errorf("%s: %w: it has no %s, %s, %s with files.jsonl.gz, or %s; "+
			"a checkout needs a list of its flaky tests, in flaky-tests.txt, flaky-tests.csv or --flaky-list",
			folder, ErrNotASet, flakeBenchFile, flakyCatFile, testsFile, checkoutsFile)
	}
	checkout := Checkout{Project: folderName(folder), Folder: folder}
	err := eachRecord(list, listColumns(), checkout.list)
	if headless := new(csvfile.HeaderError); errors.As(err, &headless) {
		err = checkout.listLines(list)
	}
	if err != nil {
		return nil, err
	}
	if len(checkout.Listed) == 0 {
		return nil, fmt.Errorf("%s: lists no tests", list)
	}
	return &Set{Name: checkout.Project, Kind: Checkouts, Checkouts: []Checkout{checkout}}, nil
}

func (c *Checkout) list(record csvfile.Record) error {
	listed := Listed{ID: testID(record.Get("test")), Label: idoftLabel(record.Get("idoft_category"))}
	if listed.ID == "" {
		return errors.New("the test is empty")
	}
	if flaky := record.Get("flaky"); flaky != "" {
		label, _, err := parseLabel(flaky)
		if err != nil {
			return fmt.Errorf("flaky is %.40q: use true or false, yes or no, 1 or 0", flaky)
		}
		if label == features.NonFlaky {
			return nil // It joins the tests that are not listed.
		}
		if label != features.Flaky {
			listed.Label = label
		}
	} else if record.Has("flaky") {
		return errors.New("flaky is empty: use true or false, yes or no, 1 or 0")
	}
	if within := path.Clean(strings.ReplaceAll(record.Get("module"), `\`, "/")); within != "." {
		listed.Within = within
	}
	if label := record.Get("label"); label != "" {
		var err error
		if listed.Label, _, err = parseLabel(label); err != nil {
			return err
		}
		if listed.Label == features.NonFlaky {
			return nil // It joins the tests that are not listed.
		}
	} else if label, _, err := parseLabel(record.Get("idoft_category")); err == nil && label != features.NonFlaky {
		listed.Label = label
	}
	c.Listed = append(c.Listed, listed)
	return nil
}

// listLines reads a list with one id on each line, and comments after a leading #.
func (c *Checkout) listLines(path string) error {
	text, err := textfile.ReadStrict(path, maxFileBytes)
	if err != nil {
		return err
	}
	for i, line := range strings.Split(string(text), "\n") {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		id := testID(strings.Trim(line, `"`))
		if !core.IsID(id) || strings.ContainsAny(core.ContainerOf(id), ",;\t ") || !hasTitle(id) && strings.ContainsAny(id, ",;\t") {
			return fmt.Errorf("%s: line %d: %.80q is not an id such as package.Class#method; a table needs a header with a column named test", path, i+1, line)
		}
		c.Listed = append(c.Listed, Listed{ID: id, Label: features.Flaky})
	}
	return nil
}

// hasTitle reports whether an id is a script's, whose name is any text.
func hasTitle(id string) bool { return core.IsID(id) && checkout.IsScript(core.ContainerOf(id)) }

// testID turns package.Class.method[case] and its like into package.Class#method, and so too pytest's folder/module.py::Class::method.
func testID(name string) string {
	if hasTitle(name) {
		return name
	}
	if module, rest, isPytest := strings.Cut(name, ".py::"); isPytest {
		name = strings.ReplaceAll(module, "/", ".") + "." + strings.ReplaceAll(rest, "::", ".")
	}
	if end := strings.IndexAny(name, "[({"); end > 0 {
		name = strings.TrimSpace(name[:end])
	}
	if class, method, found := strings.Cut(name, "::"); found {
		return core.JoinID(class, method)
	}
	if dot := strings.LastIndexByte(name, '.'); dot >= 0 && !core.IsID(name) {
		return core.JoinID(name[:dot], name[dot+1:])
	}
	return name
}
