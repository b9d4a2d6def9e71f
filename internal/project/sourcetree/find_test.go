package sourcetree

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// layouts has a language with a folder of build output, and one in which that name is an ordinary folder.
var layouts = Layouts{
	{Language: "Java", Extensions: []string{".java"}, Neighbours: map[string]string{".kt": "Kotlin", ".groovy": "Groovy"},
		LeaveOut: func(dir string) string { return map[string]string{"target": "build output"}[filepath.Base(dir)] }},
	{Language: "Go", Extensions: []string{".go"}},
}

// tree makes files in a new working folder. An entry is "path" or "path=content".
func tree(t *testing.T, entries ...string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for _, entry := range entries {
		path, content, _ := strings.Cut(entry, "=")
		check(t, os.MkdirAll(filepath.Dir(path), 0o755))
		check(t, os.WriteFile(path, []byte(content), 0o644))
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func git(t *testing.T, args ...string) string {
	t.Helper()
	out, err := exec.Command("git", args...).Output()
	check(t, err)
	return string(out)
}

func expect(t *testing.T, options Options, paths string, want ...string) {
	t.Helper()
	finder, err := NewFinder(layouts, options)
	check(t, err)
	got, omitted, err := finder.Find(t.Context(), strings.Fields(paths)...)
	check(t, err)
	for _, o := range omitted {
		got = append(got, o.Path+": "+o.Reason)
	}
	if !slices.Equal(got, want) {
		t.Errorf("in %s found\n%s\nwant\n%s", paths, strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestEachLanguageLeavesOutItsOwnFolders(t *testing.T) {
	tree(t, "a/A.java", "a/a.go", "target/G.java", "target/deep/H.java", "target/deep/t.go", "node_modules/x/N.java")
	expect(t, Options{}, ".", "a/A.java", "a/a.go", "target/deep/t.go", "target: build output")
	expect(t, Options{}, "target", "target/G.java", "target/deep/H.java", "target/deep/t.go")
	expect(t, Options{NoIgnore: true, Exclude: []string{"deep/", "*.go"}}, ".", "a/A.java", "target/G.java",
		"a/a.go: matches an exclude pattern", "target/deep: matches an exclude pattern")
}

func TestTrackedAndNamedFilesAreNotIgnored(t *testing.T) {
	tree(t, ".gitignore=\ufeffgen/\r\nOld*.java\r\n", "a/gen/Kept.java", "a/gen/Made.java", "a/Old.java", "a/New.java")
	git(t, "init")
	git(t, "add", "--force", "a/gen/Kept.java")
	expect(t, Options{}, "a", "a/New.java", "a/gen/Kept.java", "a/Old.java: ignored by git", "a/gen/Made.java: ignored by git")
	expect(t, Options{}, "a/gen a/Old.java", "a/gen/Kept.java", "a/gen/Made.java", "a/Old.java")
}

func TestLinksAndOtherLanguages(t *testing.T) {
	tree(t, "p/Z.java", "p/KTest.kt", "p/GSpec.groovy", "p/notes.txt", "far/F.java")
	for link, target := range map[string]string{"loop": ".", "far": "../far", "Alias.java": "Z.java", "F.java": "../far/F.java", "Self.java": "Self.java"} {
		if err := os.Symlink(target, "p/"+link); err != nil {
			t.Skip(err)
		}
	}
	expect(t, Options{}, "p ./p/Z.java p/notes.txt", "p/Z.java", "p/F.java",
		"p/GSpec.groovy: Groovy is not supported", "p/KTest.kt: Kotlin is not supported", "p/notes.txt: not a .java or .go file",
		"p/Self.java: broken symbolic link: too many levels of symbolic links",
		"p/far: symbolic link to a folder; name it to scan it", "p/loop: symbolic link to a folder that was scanned")
	expect(t, Options{}, "p/far", "p/far/F.java")
}

func TestBadRequests(t *testing.T) {
	if _, err := NewFinder(layouts, Options{Exclude: []string{"[a"}}); err == nil {
		t.Error("accepted a broken pattern")
	}
	finder, _ := NewFinder(layouts, Options{})
	if _, _, err := finder.Find(t.Context(), "nowhere"); err == nil || !strings.HasPrefix(err.Error(), "nowhere: ") {
		t.Errorf("error %v does not name the path", err)
	}
}

func TestIgnoresWhatGitIgnores(t *testing.T) {
	tree(t, "A.java", "a/A.java", "a/B.java", "a/b/A.java", "a/b/c/C.java", "b/B.java", "b/a/{A}.java", "c/#.java")
	git(t, "init")
	patterns := []string{"a", "a/", "/a", "b/", "/b/a", "a/**", "a/*", "**/b", "a/**/A.java", "*.java", "A.java", "A.java/", "[AB].java", "[!A].java",
		"?.java ", "{A}.java", "#.java", `\#.java`, "*", "*/", "c/**/", "b/*.java", "/", "**"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 150 {
		files := map[string]string{}
		for _, name := range []string{".gitignore", "a/.gitignore"} {
			for range random.IntN(4) {
				files[name] += fmt.Sprintln([]string{"", "", "!"}[random.IntN(3)] + patterns[random.IntN(len(patterns))])
			}
			check(t, os.WriteFile(name, []byte(files[name]), 0o644))
		}
		want := strings.Fields(git(t, "ls-files", "--others", "--exclude-per-directory=.gitignore", "*.java"))
		finder, _ := NewFinder(layouts, Options{})
		got, _, err := finder.Find(t.Context(), ".")
		check(t, err)
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Fatalf("with %q found %q, but git finds %q", files, got, want)
		}
	}
}

func FuzzIgnorePattern(f *testing.F) {
	f.Add(`/src/**/gen\ [a-c]*/ `, "src/a/gen b")
	f.Fuzz(func(t *testing.T, line, path string) {
		p, ok := parsePattern(line)
		if !ok {
			return
		}
		matched, ignored := lastMatch([]pattern{p}, path, true)
		if ignored != (matched && !strings.HasPrefix(line, "!")) {
			t.Errorf("%q on %q: matched %t, ignored %t", line, path, matched, ignored)
		}
		if negation, ok := parsePattern("!" + line); ok && ignored {
			if _, ignored := lastMatch([]pattern{p, negation}, path, true); ignored {
				t.Errorf("%q still ignores %q after its negation", line, path)
			}
		}
	})
}
