package datasets

import (
	"cmp"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"neuroflake/internal/base/atomicfile"
	"neuroflake/internal/base/csvfile"
	"neuroflake/internal/project/gitrepo"
)

const repositoryServer = "https://github.com"

// FetchCheckouts gets the source files of each revision with git, into a folder that Load reads.
// A checkout that is already there is kept. One failure does not stop the others:
// the error joins them all, and the result lists what is in place.
func FetchCheckouts(ctx context.Context, folder string, revisions []Revision, options FetchOptions) ([]Revision, error) {
	server := strings.TrimRight(cmp.Or(options.From, repositoryServer), "/")
	if isFolder(server) {
		server = gitrepo.RealPath(server) // git runs in another folder.
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, err
	}
	var fetched []Revision
	var failures []error
	for i, revision := range revisions {
		options.report(i, len(revisions))
		if err := revision.checkOut(ctx, folder, server); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", revision.Repository, err))
		} else {
			fetched = append(fetched, revision)
		}
		if ctx.Err() != nil {
			break
		}
	}
	if len(fetched) > 0 {
		failures = append(failures, writeCheckoutList(folder, fetched))
	}
	return fetched, errors.Join(failures...)
}

func (r Revision) checkOut(ctx context.Context, folder, server string) error {
	if err := r.validate(); err != nil {
		return err
	}
	target := filepath.Join(folder, r.Project)
	if holds(folder, r.Project) {
		head, err := (&gitrepo.Repo{Root: target}).Commit(ctx, "HEAD")
		if err != nil || head != r.Commit {
			return fmt.Errorf("%s is not a checkout of %s: move it away first", target, r.Commit)
		}
		return nil
	}
	draft, remove, err := atomicfile.DraftFolder(folder)
	if err != nil {
		return err
	}
	defer remove()
	repo := &gitrepo.Repo{Root: filepath.Join(draft, "checkout")}
	if err := os.Mkdir(repo.Root, 0o777); err != nil {
		return err
	}
	sparse := []string{"sparse-checkout", "set", "--no-cone"}
	sparse = append(sparse, r.sourcePatterns()...)
	for _, command := range [][]string{
		{"init", "--quiet"},
		{"remote", "add", "--", "origin", server + "/" + r.Repository},
		sparse,
		{"fetch", "--quiet", "--depth=1", "--filter=blob:none", "origin", r.Commit},
		{"checkout", "--quiet", "--detach", r.Commit},
	} {
		if _, err := repo.Run(ctx, command...); err != nil {
			return err
		}
	}
	return os.Rename(repo.Root, target)
}

// sourcePatterns names the files to get. IDoFT has one list for Java, and one for pytest, whose settings say what is a test.
func (r Revision) sourcePatterns() []string {
	if slices.ContainsFunc(r.records, func(record csvfile.Record) bool { return strings.Contains(record.Get("test"), ".py::") }) {
		return []string{"*.py", "*.ini", "*.toml", "setup.cfg"}
	}
	return []string{"*.java"}
}

// writeCheckoutList records the tests of the fetched revisions, and keeps those of earlier fetches.
func writeCheckoutList(folder string, fetched []Revision) error {
	path := filepath.Join(folder, checkoutsFile)
	table := [][]string{{"project", "repository", "sha", "module", "test", "idoft_category", "label"}}
	if holds(folder, checkoutsFile) {
		columns := append(listColumns(), csvfile.Column{Name: "project", Required: true}, csvfile.Column{Name: "repository"})
		err := eachRecord(path, columns, func(record csvfile.Record) error {
			if !slices.ContainsFunc(fetched, func(r Revision) bool { return r.Project == record.Get("project") }) {
				var cells []string
				for _, column := range table[0] {
					cells = append(cells, record.Get(column))
				}
				table = append(table, cells)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	for _, r := range fetched {
		for _, record := range r.records {
			table = append(table, []string{r.Project, r.Repository, r.Commit,
				record.Get("module"), record.Get("test"), record.Get("idoft_category"), record.Get("label")})
		}
	}
	return atomicfile.Write(path, func(w io.Writer) error { return csv.NewWriter(w).WriteAll(table) })
}
