package datasets

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"neuroflake/internal/base/csvfile"
)

// Revision is a commit of a repository at which flaky tests are listed.
type Revision struct {
	Project    string `json:"project"`
	Repository string `json:"repository"` // owner/name
	Commit     string `json:"commit"`
	Tests      int    `json:"tests"` // Distinct listed methods.

	records []csvfile.Record
}

// ReadRevisions reads IDoFT's pr-data.csv, or a checkouts.csv, and returns
// for each project the commit with the most listed tests, ordered by project.
func ReadRevisions(list string) ([]Revision, error) {
	columns := append(listColumns(), csvfile.Column{Name: "project"},
		csvfile.Column{Name: "repository", Aliases: []string{"project url"}, Required: true})
	revisions := map[[2]string]*Revision{}
	counted := map[[3]string]bool{}
	err := eachRecord(list, columns, func(record csvfile.Record) error {
		repository := strings.TrimPrefix(record.Get("repository"), repositoryServer+"/")
		repository = strings.TrimSuffix(strings.TrimRight(repository, "/"), ".git")
		r := Revision{Project: cmp.Or(record.Get("project"), path.Base(repository)), Repository: repository, Commit: strings.ToLower(record.Get("sha"))}
		key := [2]string{r.Repository, r.Commit}
		if revisions[key] == nil {
			revisions[key] = &r
		}
		revisions[key].records = append(revisions[key].records, record)
		if test := [3]string{r.Repository, r.Commit, record.Get("module") + " " + testID(record.Get("test"))}; !counted[test] {
			counted[test] = true
			revisions[key].Tests++
		}
		return r.validate()
	})
	if err != nil {
		return nil, err
	}
	ranked := slices.SortedFunc(maps.Values(revisions), func(a, b *Revision) int {
		// Folder names that differ only in case collide on macOS and Windows.
		return cmp.Or(strings.Compare(strings.ToLower(a.Project), strings.ToLower(b.Project)),
			b.Tests-a.Tests, strings.Compare(a.Repository+a.Commit, b.Repository+b.Commit))
	})
	var best []Revision
	for _, r := range slices.CompactFunc(ranked, func(a, b *Revision) bool { return strings.EqualFold(a.Project, b.Project) }) {
		best = append(best, *r)
	}
	return best, nil
}

// validate keeps a list from naming anything but a repository and a folder of its own.
func (r Revision) validate() error {
	owner, name, _ := strings.Cut(r.Repository, "/")
	if !plainName(owner) || !plainName(name) {
		return fmt.Errorf("the repository %.80q is not owner/name or its address on GitHub", r.Repository)
	}
	if len(r.Commit) != 40 || strings.Trim(r.Commit, "0123456789abcdef") != "" {
		return fmt.Errorf("the sha %.80q is not 40 hexadecimal digits", r.Commit)
	}
	return checkFolderName(r.Project)
}

func plainName(name string) bool {
	return strings.Trim(name, ".") != "" && strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz0123456789._-") == ""
}
