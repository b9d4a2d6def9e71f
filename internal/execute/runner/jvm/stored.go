package jvm

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"neuroflake/internal/base/atomicfile"
	"neuroflake/internal/execute/runner"
)

// storedVersion must change with the meaning of a recording. A file of another version is recorded anew.
const storedVersion = 1

// stored is the last recording of a build. While nothing has changed, it saves calling the build tool again.
type stored struct {
	Version int
	// Paths are those that were asked for.
	Paths           []string
	Inputs, Outputs string
	Recording       *recording
}

// recordOnce returns the stored recording of a build if that still holds, and makes one otherwise.
func (f *Finder) recordOnce(ctx context.Context, root buildRoot, tool build, paths []string) (*recording, error) {
	key := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", root, f.task, f.setup.Args))
	file := filepath.Join(cacheFolder(f.setup.Host), fmt.Sprintf("build-%.12x.json", key))
	var last stored
	if text, err := os.ReadFile(file); err == nil && json.Unmarshal(text, &last) == nil && last.answers(root.dir, paths) {
		return last.Recording.only(root.dir, paths), nil
	}
	started := time.Now()
	recorded, err := tool.record(ctx, paths)
	if err != nil {
		return nil, err
	}
	inputs, newest := recorded.inputs(root.dir)
	isComplete := recorded.ASMJar != "" && !slices.ContainsFunc(recorded.Forks, func(f *fork) bool { return f.Problem != "" && f.Problem != skippedByBuild })
	// The build may have missed an edit made while it ran.
	if isComplete && newest.Before(started) {
		if text, err := json.Marshal(stored{storedVersion, paths, inputs, recorded.outputs(), recorded}); err == nil {
			_ = atomicfile.WriteBytes(file, text) // Without it, the next call only takes longer.
			forgetOld(filepath.Dir(file))
		}
	}
	return recorded, nil
}

// storedFor is a judgement. It keeps a machine that checks out to a new folder each time from gathering recordings.
const storedFor = 7 * 24 * time.Hour

func forgetOld(cache string) {
	files, _ := os.ReadDir(cache) // What stays is only a waste of space.
	for _, file := range files {
		if info, err := file.Info(); err == nil && strings.HasPrefix(file.Name(), "build-") && time.Since(info.ModTime()) > storedFor {
			_ = os.Remove(filepath.Join(cache, file.Name()))
		}
	}
}

func (s stored) answers(root string, paths []string) bool {
	if s.Version != storedVersion || s.Recording == nil {
		return false
	}
	homes := s.Recording.homes(root)
	recorded := wantedModules(homes, s.Paths)
	for _, path := range paths {
		modules := wantedModules(homes, []string{path})
		if len(modules) == 0 || slices.ContainsFunc(modules, func(module string) bool { return !slices.Contains(recorded, module) }) {
			return false
		}
	}
	inputs, _ := s.Recording.inputs(root)
	return inputs == s.Inputs && s.Recording.outputs() == s.Outputs
}

// homes returns the folders of all the modules of a build.
func (r *recording) homes(root string) []string {
	homes := reactorModules(root)
	for _, module := range r.Modules {
		if !slices.Contains(homes, module.Home) {
			homes = append(homes, module.Home)
		}
	}
	return homes
}

func (r *recording) only(root string, paths []string) *recording {
	wanted := wantedModules(r.homes(root), paths)
	r.Forks = slices.DeleteFunc(r.Forks, func(f *fork) bool { return !slices.Contains(wanted, f.Module) })
	return r
}

var (
	// shellVariables differ between two calls from one shell.
	shellVariables = []string{"_", "PWD", "OLDPWD", "SHLVL"}
	// buildFileEndings tell a build's files from the logs and reports that gather in a module's own folder.
	buildFileEndings = []string{".xml", ".gradle", ".kts", ".properties", ".toml", ".config", ".java", ".kt"}
	// toolSettings are looked for in the build's folder and each above it, and in the user's home.
	toolSettings = []string{"pom.xml", ".mvn/maven.config", ".mvn/jvm.config", ".mvn/extensions.xml", ".mvn/wrapper/maven-wrapper.properties",
		".mavenrc", ".m2/settings.xml", ".m2/toolchains.xml", ".gradle/gradle.properties", ".gradle/init.gradle", ".gradle/init.d"}
)

// inputs returns a digest of what the build reads, and the time of the last change to the project's files.
func (r *recording) inputs(root string) (digest string, newest time.Time) {
	hash := sha256.New()
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool { return slices.Contains(shellVariables, nameOf(variable)) })
	slices.Sort(env)
	fmt.Fprintln(hash, sourcesDigest(), recordScript, env)
	home, _ := os.UserHomeDir() // Without one, there are no settings in it.
	folders := []string{home}
	for dir := root; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		folders = append(folders, dir)
	}
	for _, dir := range folders {
		for _, name := range toolSettings {
			fmt.Fprint(hash, fileStamp(filepath.Join(dir, name)))
		}
	}
	homes := r.homes(root)
	for _, tree := range homes {
		if tree != root && isWithin(root, tree) {
			continue
		}
		runner.Walk(tree, func(path string) {
			isOutput := slices.ContainsFunc(r.Modules, func(m moduleFolders) bool { return isWithin(m.Output, path) })
			isLitter := slices.Contains(homes, filepath.Dir(path)) && !slices.Contains(buildFileEndings, filepath.Ext(path))
			if info, err := os.Stat(path); err == nil && !isOutput && !isLitter {
				fmt.Fprint(hash, fileStamp(path))
				if info.ModTime().After(newest) {
					newest = info.ModTime()
				}
			}
		})
	}
	return fmt.Sprintf("%x", hash.Sum(nil)), newest
}

// outputs returns a digest of what the test JVMs load.
func (r *recording) outputs() string {
	paths := []string{r.ASMJar}
	for _, f := range r.Forks {
		paths = slices.Concat(paths, f.ClassPath, f.ModulePath, []string{f.java()})
		for _, arg := range f.Args {
			if jar, found := strings.CutPrefix(arg, "-javaagent:"); found {
				paths = append(paths, nameOf(jar))
			}
		}
	}
	for _, module := range r.Modules {
		paths = append(paths, module.Classes...)
	}
	slices.Sort(paths)
	hash := sha256.New()
	for _, path := range slices.Compact(paths) {
		stampTree(hash, path)
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

func stampTree(hash io.Writer, root string) {
	// What cannot be read has a stamp that says so.
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, _ error) error {
		if entry == nil || !entry.IsDir() {
			fmt.Fprint(hash, fileStamp(path))
		}
		return nil
	})
}

// fileStamp changes when a file does.
func fileStamp(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return path + " is absent\n"
	}
	return fmt.Sprintln(path, info.Size(), info.ModTime().UnixNano())
}
