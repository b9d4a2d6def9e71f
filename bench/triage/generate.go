package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/fnv"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// maxTries bounds the search for a random edit that makes a test fail.
const maxTries = 12

// answer is what a case's folder holds besides the repository and the reports.
type answer struct {
	Project, Runner, Kind, Truth string
	ExitCode                     int
	Committed, HasHistory        bool
}

// workspace is the folder of one case.
type workspace struct {
	project *project
	dir     string
	// modules holds Jest and Vitest; green holds the reports of the unchanged project.
	modules, green string
	commits, runs  int
}

func (w *workspace) repo() string { return filepath.Join(w.dir, "repo") }

// generate makes the cases of a set that are not yet in folder.
func generate(folder, set string) error {
	projects, err := loadProjects(set)
	if err != nil {
		return err
	}
	modules := filepath.Join(folder, "node_modules")
	if _, err := os.Stat(modules); err != nil {
		if err := command("", nil, "npm", "install", "--prefix", folder, "vitest@3.2.4", "jest@29.7.0", "jest-junit@16.0.0"); err != nil {
			return err
		}
	}
	for _, p := range projects {
		base := workspace{project: p, dir: filepath.Join(folder, "green", p.name), modules: modules}
		if err := base.checkGreen(); err != nil {
			return err
		}
		for _, f := range faults() {
			if p.Runner == "maven" {
				f.count = (f.count + 2) / 3
			}
			// A project never gets the same edit twice.
			used := map[string]bool{}
			for i := range f.count {
				w := base
				w.dir = filepath.Join(folder, set, fmt.Sprintf("%s-%s-%d", p.name, f.kind, i+1))
				if err := w.generateCase(f, used); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (w *workspace) checkGreen() error {
	if err := w.project.files.write(w.repo()); err != nil {
		return err
	}
	if w.project.Runner == "go" {
		if err := command(w.repo(), nil, "go", "mod", "tidy"); err != nil {
			return err
		}
		sums, err := os.ReadFile(filepath.Join(w.repo(), "go.sum"))
		if err != nil {
			return err
		}
		w.project.files["go.sum"] = string(sums)
	}
	w.green = filepath.Join(w.dir, "out")
	code, err := w.runTests(w.green, "")
	if err == nil && code != 0 {
		err = fmt.Errorf("%s fails without a fault: see %s", w.project.name, w.green)
	}
	return err
}

func (w *workspace) generateCase(f fault, used map[string]bool) error {
	record := filepath.Join(w.dir, "answer.json")
	if _, err := os.Stat(record); err == nil {
		return nil
	}
	seed := fnv.New64a()
	seed.Write([]byte(filepath.Base(w.dir)))
	for try := range uint64(maxTries) {
		e := &editor{maps.Clone(w.project.files), rand.New(rand.NewPCG(seed.Sum64(), try)), w.project.Edits[f.kind]}
		a, err := w.tryCase(f, e, used)
		if err != nil {
			return err
		}
		if a.ExitCode != 0 {
			text, _ := json.Marshal(a)
			return os.WriteFile(record, text, 0o666)
		}
	}
	fmt.Fprintf(os.Stderr, "%s: no edit made a test fail\n", filepath.Base(w.dir))
	return os.RemoveAll(w.dir)
}

// tryCase builds a history with the fault among harmless commits, and runs the tests.
func (w *workspace) tryCase(f fault, e *editor, used map[string]bool) (answer, error) {
	intermittent := f.outside == busyService || f.outside == staleService
	a := answer{w.project.name, w.project.Runner, f.kind, f.truth, 0, intermittent || e.random.IntN(4) > 0, intermittent || e.random.IntN(2) > 0}
	if err := w.makePast(f, e, a.HasHistory); err != nil {
		return a, err
	}
	before := maps.Clone(e.tree)
	for i, step := range f.steps {
		if !step(e) {
			return a, nil
		}
		if err := w.save(e.tree, a.Committed || i < len(f.steps)-1); err != nil {
			return a, err
		}
	}
	if edit := e.difference(before); edit != "" && used[edit] {
		return a, nil
	} else if used[edit] = true; a.Committed {
		if err := w.harmlessCommits(e, e.random.IntN(3), nil); err != nil {
			return a, err
		}
	}
	out := filepath.Join(w.dir, "out")
	var err error
	if a.ExitCode, err = w.runTests(out, f.outside); err == nil && f.outside == busyService {
		err = w.ingest(w.green, out, out, w.green)
	}
	return a, err
}

// makePast commits the project and some harmless changes, with the results that a CI would have had.
func (w *workspace) makePast(f fault, e *editor, withHistory bool) error {
	w.commits = 0
	if err := errors.Join(os.RemoveAll(w.dir), command("", nil, "git", "init", "-q", "-b", "main", w.repo()), w.save(e.tree, true)); err != nil {
		return err
	}
	var results []string
	switch {
	case f.outside == staleService:
		results = []string{filepath.Join(w.dir, "earlier"), w.green, w.green}
		if _, err := w.runTests(results[0], f.outside); err != nil {
			return err
		}
	case f.outside == busyService:
		results = []string{w.green, w.green, w.green}
	case withHistory:
		results = []string{w.green}
	}
	if err := w.ingest(results...); err != nil {
		return err
	}
	return w.harmlessCommits(e, 1+e.random.IntN(3), results)
}

func (w *workspace) harmlessCommits(e *editor, count int, results []string) error {
	for range count {
		harmless(e)
		if err := errors.Join(w.save(e.tree, true), w.ingest(results...)); err != nil {
			return err
		}
	}
	return nil
}

// ingest records the reports of each folder as one more run of the current commit.
func (w *workspace) ingest(folders ...string) error {
	for _, out := range folders {
		w.runs++
		if err := command(w.repo(), nil, "neuroflake", append([]string{"ingest", "--run", strconv.Itoa(w.runs)}, reportsIn(out)...)...); err != nil {
			return err
		}
	}
	return nil
}

// save writes the files. Every commit has the same message, so that none gives the answer away.
func (w *workspace) save(files tree, commit bool) error {
	if err := files.write(w.repo()); err != nil || !commit {
		return err
	}
	w.commits++
	date := time.Now().Add(time.Duration(w.commits-20) * time.Hour).Format(time.RFC3339)
	env := []string{"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_AUTHOR_DATE=" + date, "GIT_COMMITTER_DATE=" + date}
	return errors.Join(command(w.repo(), env, "git", "add", "-A"),
		command(w.repo(), env, "git", "-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com", "commit", "-q", "--allow-empty", "-m", "Update"))
}

func (t tree) write(dir string) error {
	for name, text := range t {
		file := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, []byte(text), 0o666)); err != nil {
			return err
		}
	}
	return nil
}

// difference returns the lines that are new since before.
func (t tree) difference(before tree) string {
	added := ""
	for _, file := range append(t.code(false), t.code(true)...) {
		for line := range strings.Lines(t[file]) {
			if !strings.Contains(before[file], line) {
				added += line
			}
		}
	}
	return added
}

func command(dir string, env []string, name string, args ...string) error {
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s %v: %w\n%s", name, args, err, output)
	}
	return nil
}
