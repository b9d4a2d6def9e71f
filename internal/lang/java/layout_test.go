package java

import (
	"os"
	"slices"
	"testing"
	"testing/fstest"

	"neuroflake/internal/project/sourcetree"
)

func TestOutputIsSkippedButNotItsNamesakes(t *testing.T) {
	files := fstest.MapFS{}
	for path, content := range map[string]string{
		"pom.xml": "", ".gitignore": "out/\n", ".gradle/C.java": "",
		"target/generated/p/G.java": "package p;",
		"lib/build/classes/A.class": "",
		"build/pom.xml":             "", "build/src/test/java/M.java": "",
		"src/test/java/p/target/T.java": "",
		"src/test/resources/Input.java": "",
		"test/p/out/deep/O.java":        "/* licence */ package p.out.deep;",
	} {
		files[path] = &fstest.MapFile{Data: []byte(content)}
	}
	t.Chdir(t.TempDir())
	if err := os.CopyFS(".", files); err != nil {
		t.Fatal(err)
	}
	finder, err := sourcetree.NewFinder(sourcetree.Layouts{FrontEnd{}.Layout()}, sourcetree.Options{})
	if err != nil {
		t.Fatal(err)
	}
	got, omitted, err := finder.Find(t.Context(), ".")
	for _, o := range omitted {
		got = append(got, o.Path+": "+o.Reason)
	}
	want := []string{"build/src/test/java/M.java", "src/test/java/p/target/T.java", "test/p/out/deep/O.java",
		"src/test/resources: resources, which are not compiled", "target: build output"}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}
