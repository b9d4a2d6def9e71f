package checkout

import (
	"os/exec"
	"path/filepath"
	"testing"
)

func TestEditsInsideASubmoduleAreOtherCode(t *testing.T) {
	t.Parallel()
	top := t.TempDir()
	run := func(script string) {
		t.Helper()
		cmd := exec.Command("sh", "-ec", `git() { command git -c user.name=a -c user.email=a@example.com -c protocol.file.allow=always "$@"; }; `+script)
		cmd.Dir = top
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", script, err, out)
		}
	}
	run(`for name in deep lib app; do git init -q $name; echo 1 >$name/a.go; git -C $name add .; git -C $name commit -qm one; done
		git -C lib submodule -q add ../deep; git -C lib commit -qm two
		cd app; git submodule -q add ../lib; git submodule -q update --init --recursive; git commit -qm two; git config submodule.lib.ignore all`)
	project, err := Open(t.Context(), filepath.Join(top, "app"))
	if err != nil {
		t.Fatal(err)
	}
	run("echo noise >app/lib/run.log")
	if edits := project.edits(t.Context(), nil); edits != "" {
		t.Errorf("a log in a submodule is the edit %q", edits)
	}
	seen := map[string]string{"": "the clean checkout"}
	for _, step := range []string{
		"echo 2 >app/lib/a.go", "echo 3 >app/lib/a.go", "echo 1 >app/lib/new.go", "echo 2 >app/lib/deep/a.go", "echo 3 >app/lib/deep/a.go",
		"git -C app/lib commit -qm three a.go", "git -C app/lib commit -qm four --allow-empty",
		"echo 2 >app/a.go", "chmod +x app/a.go", "mkdir app/testdata; echo 1 >app/testdata/in.json", "git init -q app/clone", "echo 1 >app/clone/b.go",
	} {
		run(step)
		edits := project.edits(t.Context(), nil)
		if earlier, repeats := seen[edits]; repeats || edits != project.edits(t.Context(), nil) {
			t.Errorf("after %q the edits are unsteady, or those of %q", step, earlier)
		}
		seen[edits] = step
	}
}
