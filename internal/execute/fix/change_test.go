package fix

import (
	"bytes"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"neuroflake/internal/core"
)

func TestGitAppliesEveryDiff(t *testing.T) {
	t.Parallel()
	random, dir := rand.New(rand.NewPCG(1, 2)), t.TempDir()
	lines := []string{"a\n", "b\r\n", "\n", "caf\xe9\n", "-- x\n", "++ y\n", "\\ z\n", "\t\u65e5\n", "# c\n", "  \n"}
	text := func(from []string) []string {
		from = slices.Clone(from)
		for range 1 + random.IntN(4) {
			at := random.IntN(len(from) + 1)
			from = slices.Replace(from, at, min(at+random.IntN(2), len(from)), lines[random.IntN(len(lines))])
		}
		return from
	}
	var series strings.Builder
	want := map[string][]byte{}
	for i := range 60 {
		name := string(rune('A'+i%26)) + string(rune('a'+i/26)) + []string{".java", " b.java", "\u00e9.java", "'.java"}[i%4]
		before := text(text(text(nil)))
		c := Change{Name: name, Before: []byte("\xef\xbb\xbf" + strings.Join(before, "") + "end"[:i%2*3]), After: []byte("\xef\xbb\xbf" + strings.Join(text(before), "") + "end"[:i%3])}
		if edited, err := core.ApplyEdits(name, c.Before, c.Edits()); err != nil || !bytes.Equal(edited, c.After) {
			t.Fatalf("the edits of %q give %q, not %q: %v", c.Before, edited, c.After, err)
		}
		if err := os.WriteFile(filepath.Join(dir, name), c.Before, 0o600); err != nil {
			t.Fatal(err)
		}
		if want[name] = c.After; !bytes.Equal(c.Before, c.After) {
			series.WriteString("# Words between patches\n" + c.diff() + "\n")
		}
	}
	apply := exec.Command("git", "-c", "core.autocrlf=false", "apply", "--whitespace=nowarn")
	apply.Dir, apply.Stdin, apply.Env = dir, strings.NewReader(series.String()), append(os.Environ(), "GIT_CEILING_DIRECTORIES="+filepath.Dir(dir))
	if out, err := apply.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	for name, content := range want {
		if got, _ := os.ReadFile(filepath.Join(dir, name)); !bytes.Equal(got, content) {
			t.Errorf("%s is %q, want %q", name, got, content)
		}
	}
}

func TestLinesFollowAChange(t *testing.T) {
	t.Parallel()
	c := Change{Before: []byte("a\nb\nc\nd\ne\n"), After: []byte("new\na\nB\nB\nc\ne\n")}
	for line, want := range map[int]int{1: 2, 2: 3, 3: 5, 5: 6} {
		if got := c.lineAfter(line); got != want {
			t.Errorf("line %d went to %d, want %d", line, got, want)
		}
	}
}
