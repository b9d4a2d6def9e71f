package scan

import (
	"bytes"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"neuroflake/internal/project/sourcetree"
	"neuroflake/model"
)

// cachedTree is a folder that is scanned with a cache, each time beside a scan without one.
type cachedTree struct {
	*testing.T
	dir     string
	scanner Scanner
	last    []byte
}

func newCachedTree(t *testing.T, files map[string]string) *cachedTree {
	t.Helper()
	m, err := model.Default()
	c := &cachedTree{T: t, dir: t.TempDir(), scanner: Scanner{Scorer: Scorer{Model: m},
		Cache: &Cache{Dir: t.TempDir(), Limit: 1 << 30, Warn: func(text string) { t.Error(text) }}}}
	c.check(err)
	for i := range minCachedFiles {
		c.write(fmt.Sprintf("idle/Idle%dTest.java", i), fmt.Sprintf("package idle; class Idle%dTest { @Test void a() { assertTrue(b()); } }", i))
	}
	for name, text := range files {
		c.write(name, text)
	}
	return c
}

func (c *cachedTree) check(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

func (c *cachedTree) write(name, text string) {
	path := filepath.Join(c.dir, name)
	c.check(os.MkdirAll(filepath.Dir(path), 0o755))
	c.check(os.WriteFile(path, []byte(text), 0o644))
}

// scan returns how many tests were analysed, and whether the result differs from the one before.
func (c *cachedTree) scan(after string) (analysed int, differs bool) {
	c.Helper()
	input, err := Find(c.Context(), []string{c.dir}, nil, sourcetree.Options{})
	c.check(err)
	cold := c.scanner
	cold.Cache = nil
	var texts [2]bytes.Buffer
	for i, s := range []*Scanner{&cold, &c.scanner} {
		r, err := s.execute(c.Context(), input)
		c.check(err)
		c.check(r.document().WriteJSON(&texts[i]))
		analysed = r.index.length
	}
	want, got := strings.Split(texts[0].String(), "\n"), strings.Split(texts[1].String(), "\n")
	for i := range want {
		if got[i] != want[i] {
			c.Fatalf("after %s, the cache gives\n%s\nand not\n%s", after, got[i], want[i])
		}
	}
	differs, c.last = !bytes.Equal(c.last, texts[0].Bytes()), texts[0].Bytes()
	return analysed, differs
}

var sharingProject = map[string]string{
	"src/main/java/p/Config.java": "package p; public class Config { public static String mode = \"a\"; }",
	"src/main/java/p/Store.java":  "package p; public interface Store { void save(); }",
	"src/main/java/p/Shop.java":   "package p; public class Shop { public java.util.Set<String> names = new java.util.TreeSet<>(); public void wait1() {} }",
	"src/test/java/p/ModeTest.java": "package p; import org.junit.Test; public class ModeTest {\r\n" +
		"@Test public void reads() { assertEquals(\"a\", Config.mode); } }",
	"src/test/java/p/ShopTest.java": "package p; import org.junit.Test; public class ShopTest { Store store; Shop shop = new Shop();\n" +
		"@Test public void waits() { shop.wait1(); store.save(); Later.run(); assertEquals(\"[a, b]\", shop.names.toString()); } }",
	"src/test/java/p/OtherTest.java": "package p; import org.junit.Test; public class OtherTest { @Test public void sets() { assertTrue(x()); } }",
}

func TestAnEditReachesTheTestsThatDependOnItAndNoOthers(t *testing.T) {
	t.Parallel()
	const sleeps = "{ try { Thread.sleep(5); } catch (Exception e) {} }"
	for name, edit := range map[string][2]string{
		"a callee":           {"src/main/java/p/Shop.java", "package p; public class Shop { public void wait1() " + sleeps + " }"},
		"a new class":        {"src/main/java/p/Later.java", "package p; class Later { static void run() " + sleeps + " }"},
		"a new subtype":      {"src/main/java/p/Slow.java", "package p; class Slow implements Store { public void save() " + sleeps + " }"},
		"a far assignment":   {"src/main/java/p/Reset.java", "package p; class Reset { void all(Shop s) { s.names = new java.util.HashSet<>(); } }"},
		"a polluter":         {"src/test/java/p/OtherTest.java", "package p; import org.junit.Test; public class OtherTest { @Test public void sets() { Config.mode = \"b\"; } }"},
		"a suppression":      {"src/test/java/p/ShopTest.java", "// neuroflake:ignore-file known\n" + sharingProject["src/test/java/p/ShopTest.java"]},
		"a file that breaks": {"src/test/java/p/ModeTest.java", "package p; class ModeTest { @Test void reads( { "},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := newCachedTree(t, sharingProject)
			c.scan("nothing")
			if analysed, _ := c.scan("no edit"); analysed != 0 {
				t.Errorf("%d tests were analysed again", analysed)
			}
			c.write(edit[0], edit[1])
			if analysed, differs := c.scan("the edit"); analysed == 0 || analysed > 3 || !differs {
				t.Errorf("%d tests were analysed, and the result differs: %t", analysed, differs)
			}
			c.check(os.RemoveAll(c.scanner.Cache.Dir))
			c.scan("the cache was deleted")
			c.check(os.Remove(filepath.Join(c.dir, edit[0])))
			c.scan("the file was deleted")
		})
	}
}

// The examples bring every language, and with it every field that a front end sets.
func TestRandomEditsOfTheExamplesGiveWhatAColdScanDoes(t *testing.T) {
	t.Parallel()
	const examples = "../../../examples"
	files := map[string]string{}
	input, err := Find(t.Context(), []string{examples}, nil, sourcetree.Options{})
	c := newCachedTree(t, nil)
	c.check(err)
	c.check(fs.WalkDir(os.DirFS(examples), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && slices.Contains([]string{"node_modules", "target", "build"}, entry.Name()) {
			return fs.SkipDir
		}
		if text, err := os.ReadFile(filepath.Join(examples, name)); err == nil {
			files[name] = string(text)
			c.write(name, files[name])
		}
		return err
	}))
	c.scan("nothing")
	random, changes := rand.New(rand.NewPCG(1, 2)), 0
	for range 25 {
		name := strings.TrimPrefix(input.Sources[random.IntN(len(input.Sources))].Path, examples+"/")
		lines := strings.SplitAfter(files[name], "\n")
		at := random.IntN(len(lines))
		files[name] = strings.Join(slices.Delete(lines, at, at+1), "")
		c.write(name, files[name])
		if _, differs := c.scan(fmt.Sprintf("line %d of %s was deleted", at+1, name)); differs {
			changes++
		}
	}
	if changes < 5 {
		t.Errorf("only %d edits changed the result", changes)
	}
}

func TestACacheIsUsedOnlyWholeAndWithItsOwnSettings(t *testing.T) {
	t.Parallel()
	c := newCachedTree(t, sharingProject)
	all, _ := c.scan("nothing")
	saved, err := os.ReadFile(c.scanner.Cache.path())
	c.check(err)
	flipped := bytes.Clone(saved)
	flipped[len(flipped)/2] ^= 1
	for name, spoil := range map[string]func(){
		"a flipped bit":   func() { c.check(os.WriteFile(c.scanner.Cache.path(), flipped, 0o600)) },
		"a cut":           func() { c.check(os.WriteFile(c.scanner.Cache.path(), saved[:len(saved)/2], 0o600)) },
		"another library": func() { c.scanner.LibraryText = []byte("class,method,effect\n") },
		"a shard's cache": func() {
			c.check(os.Remove(c.scanner.Cache.path()))
			c.scanner.Shard = &Shard{Index: 1, Count: 2}
			c.scan("sharding")
			c.scanner.Shard = nil
		},
	} {
		spoil()
		if analysed, _ := c.scan(name); analysed != all {
			t.Errorf("after %s, %d of %d tests were analysed", name, analysed, all)
		}
	}
}

func TestACacheThatCannotBeWrittenIsOnlyAWarning(t *testing.T) {
	t.Parallel()
	c := newCachedTree(t, nil)
	var warning string
	c.scanner.Cache.Dir, c.scanner.Cache.Warn = filepath.Join(c.dir, "idle/Idle0Test.java/cache"), func(text string) { warning = text }
	if c.scan("nothing"); !strings.Contains(warning, "Idle0Test.java") {
		t.Errorf("the warning is %q", warning)
	}
}
