package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"neuroflake/internal/base/textfile"
	"neuroflake/internal/lang/languages"
	"neuroflake/internal/predict/gitlabels"
	"neuroflake/internal/project/gitrepo"
	"neuroflake/internal/render/datasetreport"
)

// maxMinedNegatives bounds the files that are read for one commit.
const maxMinedNegatives = 100

// MineOptions are the options of Mine.
type MineOptions struct {
	// Repository is a folder, and Ref the newest commit whose history is read.
	Repository, Ref string
	Output          string
	// Project names the rows' project; the default is the name of the repository's folder.
	Project             string
	MaxTests, Negatives int
	Encoding            string
	Warn                Warn
	Progress            func(stage string, done, total int)
}

// Mine writes the flaky tests that a repository's commits deal with, as labels for train.
// If there is none, it leaves the output alone, and returns what it saw beside the error.
func Mine(ctx context.Context, options MineOptions) (*datasetreport.Mined, error) {
	repo, head, settings, err := options.open(ctx)
	if err != nil {
		return nil, BadInput(err)
	}
	if repo.Shallow(ctx) {
		options.Warn.Printf("this clone is shallow, so older fixes are missed: run `git fetch --unshallow`")
	}
	result, err := gitlabels.Mine(ctx, repo, head, settings)
	if err != nil {
		return nil, err
	}
	for _, commit := range result.Commits {
		if commit.Error != "" {
			options.Warn.Printf("commit %.12s was not read in full: %s", commit.ID, commit.Error)
		}
	}
	if len(result.Rows) == 0 {
		return datasetreport.NewMined(settings.Project, head, "", result),
			BadInput(fmt.Errorf("%s: no commit singles out a flaky %s test, so nothing was written", options.Repository, languages.Layouts().Names()))
	}
	if err := gitlabels.Write(options.Output, result.Rows); err != nil {
		return nil, err
	}
	return datasetreport.NewMined(settings.Project, head, options.Output, result), nil
}

func (o MineOptions) open(ctx context.Context) (repo *gitrepo.Repo, head string, settings gitlabels.Options, err error) {
	settings = gitlabels.Options{MaxTests: o.MaxTests, Negatives: o.Negatives, Progress: o.Progress}
	switch {
	case o.Output == "":
		err = errors.New("name the file to write with --out")
	case o.MaxTests < 1:
		err = errors.New("--max-tests must be at least 1")
	case o.Negatives < 0 || o.Negatives > maxMinedNegatives:
		err = fmt.Errorf("--negatives must be from 0 to %d", maxMinedNegatives)
	case strings.Contains(o.Repository, "://") || strings.HasPrefix(o.Repository, "git@"):
		err = fmt.Errorf("%s is an address: clone it first, as with `git clone --bare`, and name the folder", o.Repository)
	default:
		settings.Encoding, err = textfile.ParseEncoding(o.Encoding)
	}
	if err = cmp.Or(err, CheckOutputs([]string{o.Output}, nil)); err != nil {
		return nil, "", settings, err
	}
	if repo, err = gitrepo.OpenHistory(ctx, o.Repository); err != nil {
		return nil, "", settings, err
	}
	folder := repo.Root
	if checkout, err := gitrepo.Open(ctx, folder); err == nil {
		folder = checkout.Root
	}
	settings.Project = cmp.Or(o.Project, filepath.Base(strings.TrimSuffix(folder, ".git")))
	head, err = repo.Commit(ctx, o.Ref)
	return repo, head, settings, err
}
