package main

import (
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"neuroflake/features"
	"neuroflake/internal/core"
	"neuroflake/internal/predict/gitlabels"
	"neuroflake/internal/project/gitrepo"
)

const (
	idoftRepository = "TestingResearchIllinois/idoft"
	idoftList       = "4903dc9233eead4e4191c66f9ed0b14eea091052:py-data.csv"
)

// label calls one test flaky. A mined one has the commit that says so.
type label struct {
	File, ID              string
	Class                 features.Class
	Commit, Date, Subject string
}

// labelled is a repository's labels, and the commits at which its tests are ranked against them, newest first.
type labelled struct {
	Labels    []label
	Snapshots []snapshot
}

func (r repository) label(ctx context.Context, work, clones string) error {
	if _, err := os.Stat(r.file(work, "labels")); err == nil {
		return nil
	}
	repo, err := r.open(ctx, clones)
	if err != nil {
		return err
	}
	var result labelled
	if r.group == idoft {
		result.Labels, err = r.listed(ctx, clones)
		result.Snapshots = []snapshot{{Commit: r.commit, Through: len(result.Labels)}}
	} else if result.Labels, err = r.mined(ctx, repo); err == nil {
		result.Snapshots, err = r.chooseSnapshots(ctx, repo, result.Labels)
	}
	if err != nil {
		return err
	}
	fmt.Printf("%s: %d labels, %d snapshots\n", r.name, len(result.Labels), len(result.Snapshots))
	return save(r.file(work, "labels"), result)
}

// mined returns the flaky rows of `datasets mine`, oldest first.
func (r repository) mined(ctx context.Context, repo *gitrepo.Repo) (labels []label, err error) {
	result, err := gitlabels.Mine(ctx, repo, r.commit, gitlabels.Options{Project: r.name, MaxTests: 3})
	if err != nil {
		return nil, err
	}
	for _, row := range slices.Backward(result.Rows) {
		if row.Label != gitlabels.Fixed && r.hasLanguageOf(row.File) {
			labels = append(labels, label{row.File, row.Name, features.Class(row.Label), row.Commit, row.Date, row.Subject})
		}
	}
	return labels, nil
}

func (r repository) listed(ctx context.Context, clones string) (labels []label, err error) {
	text, err := (&gitrepo.Repo{Root: filepath.Join(clones, idoftRepository)}).Run(ctx, "show", idoftList)
	if err != nil {
		return nil, err
	}
	for records := csv.NewReader(strings.NewReader(string(text))); ; {
		cells, err := records.Read()
		if err == io.EOF {
			return labels, nil
		} else if err != nil {
			return nil, err
		}
		name, _, _ := strings.Cut(cells[2], "[")
		parts := strings.Split(name, "::")
		if !strings.HasSuffix(cells[0], "/"+r.name) || cells[1] != r.commit || len(parts) < 2 {
			continue
		}
		class := features.Flaky
		if strings.HasPrefix(cells[3], "OD") || cells[3] == "NIO" {
			class = features.OrderDependency
		}
		container := strings.TrimSuffix(filepath.Base(parts[len(parts)-2]), ".py")
		labels = append(labels, label{File: parts[0], ID: core.JoinID(container, parts[len(parts)-1]), Class: class})
	}
}
