package app

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"neuroflake/internal/base/atomicfile"
	"neuroflake/internal/execute/starter"
	"neuroflake/internal/project/checkout"
)

// InitOptions says how to set up the working folder's checkout.
type InitOptions struct {
	// System and Source are as in starter.Options.
	System, Source string
	// Force replaces files that exist, and DryRun writes nothing.
	Force, DryRun bool
}

// InitResult is what was found and written.
type InitResult struct {
	Schema int `json:"schema"`
	*starter.Draft
}

// Init writes the settings and a CI job.
func Init(ctx context.Context, o InitOptions) (*InitResult, error) {
	project, err := checkout.Open(ctx, ".")
	if err != nil {
		return nil, err
	}
	options := starter.Options{Root: project.Root, System: o.System, Source: o.Source, Branch: mainBranch(ctx, project)}
	if project.Repo != nil {
		options.Remote, _ = project.Repo.Line(ctx, "config", "--get", "remote.origin.url") // A checkout need not have one.
	}
	draft, err := starter.NewDraft(options)
	if err != nil {
		return nil, BadInput(err)
	}
	for i, file := range draft.Files {
		path := project.Abs(file.Path)
		_, missing := os.Lstat(path)
		if draft.Files[i].Kept = missing == nil && !o.Force; draft.Files[i].Kept || o.DryRun {
			continue
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return nil, err
		}
		if err := atomicfile.WriteBytes(path, []byte(file.Text)); err != nil {
			return nil, err
		}
	}
	return &InitResult{1, draft}, nil
}

// mainBranch asks the remote's default, then for the usual names, and takes the current branch last.
func mainBranch(ctx context.Context, project *checkout.Checkout) string {
	if project.Repo == nil {
		return "main"
	}
	if ref, err := project.Repo.Line(ctx, "symbolic-ref", "--short", "refs/remotes/origin/HEAD"); err == nil {
		return strings.TrimPrefix(ref, "origin/")
	}
	for _, name := range []string{"main", "master", "trunk"} {
		if _, err := project.Repo.Commit(ctx, "refs/heads/"+name); err == nil {
			return name
		}
	}
	current, _ := project.Repo.Branch(ctx) // A detached head has none.
	return cmp.Or(current, "main")
}
