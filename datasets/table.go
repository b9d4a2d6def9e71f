package datasets

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"neuroflake/features"
	"neuroflake/internal/base/csvfile"
	"neuroflake/internal/core"
	"neuroflake/internal/lang/languages"
)

const neverPassed = "never passed"

// rowColumns lists the columns that describe a test, apart from its source.
func rowColumns() []csvfile.Column {
	return []csvfile.Column{
		{Name: "label", Aliases: []string{"flaky", "is_flaky"}, Required: true},
		{Name: "project", Aliases: []string{"project_name", "repository", "repo"}},
		{Name: "name", Aliases: []string{"test_name", "test"}},
		{Name: "family"}, {Name: "class"}, {Name: "method"}, {Name: "fold"}, {Name: "id"}, {Name: "passing_runs"},
	}
}

// loadTable reads a file with one test in each record.
func (l *loader) loadTable(path string) (*Set, error) {
	set := &Set{Name: fileStem(path), Kind: Table}
	code := csvfile.Column{Name: "code", Aliases: []string{"full_code", "test_code", "source_code", "source", "body"}, Required: true}
	// Rows that hold the same class share its text, so that it is parsed once.
	shared := map[string][]byte{}
	err := eachRecord(path, append(rowColumns(), code, csvfile.Column{Name: "file"}, csvfile.Column{Name: "language"}), func(record csvfile.Record) error {
		if record.Get("code") == "" {
			return errors.New("the code is empty")
		}
		row, err := l.parseRow(record, len(set.Rows)+1)
		source := strings.ReplaceAll(strings.ReplaceAll(record.Raw("code"), "\r\n", "\n"), "\r", "\n")
		if shared[source] == nil {
			shared[source] = []byte(source)
		}
		row.Source = shared[source]
		err = cmp.Or(err, row.place(record))
		set.Rows = append(set.Rows, row)
		return err
	})
	if err != nil {
		return nil, err
	}
	if err := completeColumns(set); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	unifySpellings(set.Rows)
	recogniseFlakeBench(set)
	return set, nil
}

// place gives a row its Path, and its Method if the record names none.
func (r *Row) place(record csvfile.Record) error {
	file := path.Clean(strings.ReplaceAll(record.Get("file"), `\`, "/"))
	if !languages.Supports(file) {
		language, err := languages.ParseName(cmp.Or(record.Get("language"), languages.DefaultName()))
		if err != nil {
			return err
		}
		file = languages.SnippetPath("row", language)
	}
	if languages.For(file) == languages.Default {
		// In Java a file's name tells nothing but where the row comes from.
		r.Path, r.Method = languages.Default.SnippetPath(), cmp.Or(r.Method, languages.Default.MethodOfClass(string(r.Source), r.Name))
		return nil
	}
	// Elsewhere the name decides whether the file holds tests, and is part of their ids. No model sees it.
	r.Path = file
	if core.IsID(r.Name) {
		r.Method = cmp.Or(r.Method, r.Name)
	}
	return nil
}

// unifySpellings makes "Shop" and "shop" one project, so that it is ranked and resampled as one.
func unifySpellings(rows []Row) {
	first := map[string]string{}
	for i := range rows {
		key := slug(rows[i].Project)
		first[key] = cmp.Or(first[key], rows[i].Project)
		rows[i].Project = first[key]
	}
}

func (l *loader) parseRow(record csvfile.Record, number int) (Row, error) {
	row := Row{
		Number: number, Project: record.Get("project"), Name: record.Get("name"), Method: record.Get("method"),
		Weight: 1, ID: record.Get("id"), CarriageReturns: record.CarriageReturns,
	}
	if class := record.Get("class"); class != "" && row.Method != "" {
		row.Name = cmp.Or(row.Name, core.JoinID(class, row.Method))
	}
	row.Name = cmp.Or(row.Name, row.Method)
	if family := record.Get("family"); family != "" {
		row.Project = cmp.Or(row.Project, family)
		l.families.add("", row.Project, family)
	}
	var err error
	if row.Label, row.Origin, err = parseLabel(record.Get("label")); err != nil {
		return row, err
	}
	if fold := record.Get("fold"); fold != "" {
		if row.Fold, err = wholeNumber("fold", fold, 1); err != nil {
			return row, err
		}
	}
	if runs := record.Get("passing_runs"); runs != "" && row.Origin == features.Reported {
		row.Origin = features.Rerun
		passes, err := wholeNumber("passing_runs", runs, 0)
		if err != nil {
			return row, err
		}
		if passes == 0 {
			row.Excluded = neverPassed
		}
	}
	return row, nil
}

// wholeNumber accepts "3.0" too, which is how data frames write whole numbers.
func wholeNumber(column, text string, least int) (int, error) {
	n, err := strconv.Atoi(strings.TrimSuffix(text, ".0"))
	if err != nil || n < least {
		return 0, fmt.Errorf("%s is %.40q: use a whole number from %d", column, text, least)
	}
	return n, nil
}

// completeColumns insists that projects and folds are given for all rows or none,
// since a row without them could end up on both sides of a split.
func completeColumns(set *Set) error {
	anyProject := slices.ContainsFunc(set.Rows, func(row Row) bool { return row.Project != "" })
	anyFold := slices.ContainsFunc(set.Rows, func(row Row) bool { return row.Fold != 0 })
	for i := range set.Rows {
		row := &set.Rows[i]
		switch {
		case anyProject && row.Project == "":
			return fmt.Errorf("row %d has no project, though others do", row.Number)
		case anyFold && row.Fold == 0:
			return fmt.Errorf("row %d has no fold, though others do", row.Number)
		}
		row.Project = cmp.Or(row.Project, set.Name)
	}
	return nil
}
