package datasets

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"neuroflake/internal/project/gitrepo"
)

func TestFetchFolds(t *testing.T) {
	t.Parallel()
	contents := map[string]string{
		"one.csv": "project,full_code,label\r\na,\"void a() {\r\n}\",time\r\n",
		"two.csv": "project,full_code,label\nb,\"void b() {\n}\n\",non-flaky",
	}
	var files []upstreamFile
	for _, name := range []string{"one.csv", "two.csv"} {
		files = append(files, upstreamFile{name: name, sha256: fmt.Sprintf("%x", sha256.Sum256([]byte(contents[name])))})
	}
	var requests atomic.Int32
	var tampered atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case requests.Add(1) == 1:
			http.Error(w, "busy", http.StatusServiceUnavailable)
		case path.Dir(r.URL.Path) != "/"+flakeBenchFolder:
			http.NotFound(w, r)
		case tampered.Load():
			fmt.Fprint(w, "something else")
		default:
			fmt.Fprint(w, contents[path.Base(r.URL.Path)])
		}
	}))
	defer server.Close()
	folder := t.TempDir()
	for range 2 {
		if err := fetchFolds(t.Context(), folder, files, FetchOptions{From: server.URL + "/"}); err != nil {
			t.Fatal(err)
		}
	}
	joined, _ := os.ReadFile(filepath.Join(folder, flakeBenchFile))
	if want := "project,full_code,label,fold\na,\"void a() {\r\n}\",time,1\nb,\"void b() {\n}\n\",non-flaky,2\n"; string(joined) != want || requests.Load() != 3 {
		t.Errorf("got %q after %d requests; want one retry, and none for files in place", joined, requests.Load())
	}

	tampered.Store(true)
	for from, want := range map[string]string{server.URL: "SHA-256 digest is", server.URL + "/wrong": "404"} {
		folder := t.TempDir()
		err := fetchFolds(t.Context(), folder, files, FetchOptions{From: from})
		if left, _ := os.ReadDir(folder); err == nil || !strings.Contains(err.Error(), want) || len(left) > 0 {
			t.Errorf("got %v and files %v, want %q", err, left, want)
		}
	}
}

// commitFiles makes a commit in a new or existing repository.
func commitFiles(t *testing.T, root string, names ...string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Join(root, "src"), 0o755); err != nil {
		t.Fatal(err)
	}
	for _, name := range names {
		if err := os.WriteFile(filepath.Join(root, "src", name), []byte(name), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	repo := &gitrepo.Repo{Root: root}
	for _, command := range []string{"init -q", "add .", "-c user.name=t -c user.email=t@example.org -c commit.gpgsign=false commit -qm files"} {
		if _, err := repo.Run(t.Context(), strings.Fields(command)...); err != nil {
			t.Fatal(err)
		}
	}
	commit, err := repo.Commit(t.Context(), "HEAD")
	if err != nil {
		t.Fatal(err)
	}
	return commit
}

func TestFetchCheckouts(t *testing.T) {
	t.Parallel()
	server, folder := t.TempDir(), t.TempDir()
	old := commitFiles(t, filepath.Join(server, "team", "shop"), "A.java", "data.bin")
	newer := commitFiles(t, filepath.Join(server, "team", "shop"), "B.java")
	other := commitFiles(t, filepath.Join(server, "team", "tool"), "T.java")
	list := "Project URL,SHA Detected,Module Path,Fully-Qualified Test Name (packageName.ClassName.methodName),Category\n"
	for _, row := range [][3]string{
		{"shop", old, "A.a"}, {"shop", old, "A.b"}, {"shop", newer, "B.c[1]"}, {"shop", newer, "B.c[2]"}, {"shop", newer, "B.c[3]"},
		{"lost", old, "A.a"}, {"tool", other, "T.t"},
	} {
		list += fmt.Sprintf("https://github.com/team/%s,%s,.,%s,ID\n", row[0], row[1], row[2])
	}
	revisions, err := ReadRevisions(fileWith(t, list))
	if err != nil || len(revisions) != 3 || revisions[1].Commit != old {
		t.Fatalf("got %+v, %v", revisions, err)
	}
	options := FetchOptions{From: server}
	fetched, err := FetchCheckouts(t.Context(), folder, revisions[:2], options)
	if len(fetched) != 1 || err == nil || !strings.HasPrefix(err.Error(), "team/lost: ") {
		t.Fatalf("one lost repository gave %+v, %v", fetched, err)
	}
	for _, again := range [][]Revision{revisions[1:2], revisions[2:]} {
		if _, err := FetchCheckouts(t.Context(), folder, again, options); err != nil {
			t.Fatal(err)
		}
	}
	files, _ := filepath.Glob(filepath.Join(folder, "*", "src", "*"))
	set := mustLoad(t, folder, Options{})
	if len(files) != 2 || filepath.Base(files[0]) != "A.java" || len(set.Checkouts) != 2 || len(set.Checkouts[0].Listed) != 2 {
		t.Errorf("got files %v and %+v", files, set.Checkouts)
	}
	revisions[1].Commit = newer
	if _, err := FetchCheckouts(t.Context(), folder, revisions[1:2], options); err == nil || !strings.Contains(err.Error(), "move it away") {
		t.Errorf("a checkout of another commit gave %v", err)
	}
}

func TestAListCannotNameOtherPlaces(t *testing.T) {
	t.Parallel()
	sha := strings.Repeat("a", 40)
	for _, row := range []string{"p,../x," + sha, "p,a/b/c," + sha, "p,a/b,--all", "../p,a/b," + sha} {
		if _, err := ReadRevisions(fileWith(t, "project,repository,sha,test\n"+row+",A.a\n")); err == nil {
			t.Errorf("%s was accepted", row)
		}
	}
}
