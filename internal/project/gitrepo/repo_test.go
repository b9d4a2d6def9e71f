package gitrepo

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestChangesSinceACommit(t *testing.T) {
	ctx, dir := t.Context(), t.TempDir()
	t.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(dir))
	if _, err := Open(ctx, dir); !errors.Is(err, ErrNoRepository) {
		t.Fatalf("outside a checkout: %v", err)
	}
	git := func(args ...string) {
		_, err := (&Repo{Root: dir}).Run(ctx, append([]string{"-c", "user.name=t", "-c", "user.email=t@example.com", "-c", "commit.gpgsign=false"}, args...)...)
		check(t, err)
	}
	write := func(name, content string) { check(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644)) }
	git("init", "-b", "trunk")
	for name, content := range map[string]string{"edited": "old\n", "gone": "", "moved": "moved text", "same": "same"} {
		write(name, content)
	}
	git("add", ".")
	git("commit", "-m", "first")
	git("mv", "moved", "ü b")
	git("rm", "gone")
	write("edited", "new\n")
	write("untracked", "x")

	repo, err := Open(ctx, dir)
	check(t, err)
	base, err := repo.MergeBase(ctx, "trunk")
	check(t, err)
	changes, err := repo.Changes(ctx, base)
	check(t, err)
	var got []string
	for _, change := range changes {
		old := [][]byte{nil}
		if change.Old != "" {
			old, err = repo.Blobs(ctx, []string{change.Blob, change.Blob})
			check(t, err)
		}
		got = append(got, change.Old+">"+change.New+":"+string(old[len(old)-1]))
	}
	if want := []string{"edited>edited:old\n", "gone>:", "moved>ü b:moved text", ">untracked:"}; !slices.Equal(got, want) {
		t.Errorf("changes %q, want %q", got, want)
	}
	if name, inside := repo.Relative(filepath.Join(dir, "not", "yet")); name != "not/yet" || !inside || FindRoot(filepath.Join(dir, "not")) != repo.Root {
		t.Errorf("relative name %q, inside %t", name, inside)
	}
	if _, inside := repo.Relative(filepath.Dir(dir)); inside {
		t.Error("the parent counts as inside")
	}
}

func FuzzRawDiff(f *testing.F) {
	f.Add([]byte(":100644 100644 a b R90\x00old\x00new\x00:000000 100644 0 c A\x00added\x00"))
	f.Fuzz(func(t *testing.T, out []byte) {
		changes, _ := parseRawDiff(splitNUL(out))
		for _, change := range changes {
			if change.Old == "" && change.New == "" {
				t.Errorf("a change without a path: %+v", change)
			}
		}
	})
}
