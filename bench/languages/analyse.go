package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"neuroflake/features"
	"neuroflake/internal/base/parallel"
	"neuroflake/internal/core"
	"neuroflake/internal/lang/languages"
	"neuroflake/internal/predict/gitlabels"
	"neuroflake/internal/project/checkout"
	"neuroflake/internal/project/gitrepo"
	"neuroflake/internal/project/sourcetree"
)

// othersPerSnapshot is how many unlabelled tests a snapshot's flaky ones are ranked against.
const othersPerSnapshot = 150

// riskyCall is the keyword search that serves as a baseline. It was written before any score was seen.
var riskyCall = regexp.MustCompile(`(?i)(?:sleep|delay|wait|timeout|timer|interval|eventually|poll|until|retry|after|tick|thread|executor|launch|async|spawn|` +
	`\bgo func|\bgo [\w.]+|\bselect|lock|latch|future|promise|\bnow|date|time|clock|since|rand|uuid|shuffle|listen|dial|connect|socket|server|http|fetch|request|` +
	`\bopen|file|dir|env|exec|process)\w* ?[({]`)

// sample is one analysed test of a snapshot.
type sample struct {
	Test     *features.Test
	Class    features.Class
	Snapshot string
	// Length counts its canonical tokens, and RiskyCalls the matches of riskyCall in its source.
	Length, RiskyCalls int
}

func (r repository) analyse(ctx context.Context, work, clones string) error {
	var known labelled
	repo, err := r.open(ctx, clones)
	if err = errors.Join(err, load(r.file(work, "labels"), &known)); err != nil {
		return err
	}
	var samples []sample
	// A flaky test counts once, in the last snapshot before its fix.
	used := map[string]bool{}
	for _, s := range known.Snapshots {
		t, err := r.readTree(ctx, repo, s.Commit)
		if err != nil {
			return err
		}
		samples = append(samples, t.samples(r, s, known.Labels, used)...)
	}
	fmt.Printf("%s: %d flaky tests of %d labels, %d others\n", r.name, len(used), len(known.Labels), len(samples)-len(used))
	return save(r.file(work, "samples"), samples)
}

// tree is a commit, analysed as a scan of its checkout would be.
type tree struct {
	index *features.Index
	texts map[string]string
}

func (r repository) readTree(ctx context.Context, repo *gitrepo.Repo, commit string) (*tree, error) {
	folder, err := os.MkdirTemp("", "languages")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	t := &tree{}
	if t.texts, err = r.checkOut(ctx, repo, commit, folder); err != nil {
		return nil, err
	}
	finder, err := languages.NewFinder(sourcetree.Options{})
	if err != nil {
		return nil, err
	}
	paths, _, err := finder.Find(ctx, folder)
	if err != nil {
		return nil, err
	}
	builder := features.NewBuilder(features.Options{Root: folder})
	parallel.For(len(paths), func(i int) {
		name := strings.TrimPrefix(paths[i], filepath.ToSlash(folder)+"/")
		_, _ = builder.Add(name, []byte(t.texts[name])) // A scan goes on without such a file too.
	})
	t.index, err = builder.Build()
	return t, err
}

// checkOut writes a commit's sources, without the markers that would give a label away.
func (r repository) checkOut(ctx context.Context, repo *gitrepo.Repo, commit, folder string) (texts map[string]string, err error) {
	files, err := r.sources(ctx, repo, commit)
	if err != nil {
		return nil, err
	}
	contents, err := readFiles(ctx, repo, files)
	if err = errors.Join(err, os.Mkdir(filepath.Join(folder, ".git"), 0o777)); err != nil {
		return nil, err
	}
	texts = map[string]string{}
	for i, file := range files {
		text, target := string(contents[i]), filepath.Join(folder, file.path)
		if checkout.IsTest(file.path) {
			text = gitlabels.Unmarked(text)
		}
		if err := errors.Join(os.MkdirAll(filepath.Dir(target), 0o777), os.WriteFile(target, []byte(text), 0o666)); err != nil {
			return nil, err
		}
		texts[file.path] = text
	}
	return texts, nil
}

// identity recognises a test without what depends on the files around it, or on the folder that it lies in.
func identity(file, id string) string {
	container, name := core.SplitID(id)
	switch languages.NameOf(file) {
	case "go":
		return path.Base(path.Dir(file)) + " " + name
	case "javascript", "typescript":
		return path.Base(path.Dir(file)) + "/" + path.Base(file) + " " + name
	}
	return path.Base(file) + " " + container[strings.LastIndexByte(container, '.')+1:] + " " + name
}

// samples returns the tests that a later commit calls flaky, and a seeded draw of those that no commit ever does.
func (t *tree) samples(r repository, s snapshot, labels []label, used map[string]bool) (samples []sample) {
	places, isLabelled := map[string][]int{}, map[string]bool{}
	for i := range t.index.Len() {
		if entry := t.index.Entry(i); r.hasLanguageOf(entry.File) {
			places[identity(entry.File, entry.ID)] = append(places[identity(entry.File, entry.ID)], i)
		}
	}
	for i, l := range labels {
		key := identity(l.File, l.ID)
		isLabelled[key] = true
		for _, place := range places[key] {
			if s.From <= i && i < s.Through && !used[key] && (len(places[key]) == 1 || t.index.Entry(place).File == l.File) {
				used[key], samples = true, append(samples, t.sample(place, l.Class, s))
			}
		}
	}
	flaky := len(samples)
	for _, place := range rand.New(rand.NewChaCha8(sha256.Sum256([]byte(s.Commit)))).Perm(t.index.Len()) {
		entry := t.index.Entry(place)
		if flaky > 0 && len(samples) < flaky+othersPerSnapshot && r.hasLanguageOf(entry.File) && !isLabelled[identity(entry.File, entry.ID)] {
			samples = append(samples, t.sample(place, features.NonFlaky, s))
		}
	}
	return samples
}

func (t *tree) sample(place int, class features.Class, s snapshot) sample {
	test := t.index.Test(place)
	lines := strings.Split(t.texts[test.Body.File], "\n")
	last := min(test.Body.EndLine, len(lines))
	// The first line holds the test's name, which is no call.
	body := strings.Join(lines[min(max(test.Body.Line, test.Line), last):last], "\n")
	return sample{test, class, s.Commit, len(test.Tokens), len(riskyCall.FindAllStringIndex(body, -1))}
}
