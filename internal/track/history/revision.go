package history

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"neuroflake/internal/project/checkout"
)

// Revision is one state of the code in one environment.
type Revision struct {
	Commit string `json:"commit"`
	// Edits identifies uncommitted changes or, without a commit, the run.
	Edits       string    `json:"edits,omitempty"`
	Environment string    `json:"environment,omitempty"`
	Branch      string    `json:"branch,omitempty"`
	Time        time.Time `json:"time"`

	// Order ranks the revisions of one load, oldest first: by Time, and then by when they were first recorded.
	Order int `json:"-"`
}

// revisionOf takes a run without a commit for a revision of its own: nothing
// shows that another run had the same code.
func revisionOf(o checkout.Origin) Revision {
	revision := Revision{Commit: o.Commit, Edits: o.Edits, Environment: o.Environment, Branch: o.Branch, Time: o.Time}
	if o.Commit == "" && o.Run != "" {
		revision.Edits = "run " + o.Run
	} else if o.Commit == "" {
		revision.Edits = "at " + strconv.FormatInt(time.Now().UnixNano(), 10)
	}
	return revision
}

// Before compares two revisions of one load.
func (r *Revision) Before(other *Revision) bool { return r.Order < other.Order }

// Name is the revision in a few characters.
func (r *Revision) Name() string {
	switch commit := fmt.Sprintf("%.12s", r.Commit); {
	case commit == "":
		return r.Time.Format("the run of 2006-01-02 15:04")
	case r.Edits != "":
		return commit + " with edits"
	default:
		return commit
	}
}

// SeenOn notes a branch on which the revision was tested. Of several, the main one names it, or else the first.
func (r *Revision) SeenOn(branch string) {
	if r.Branch == "" || isMainBranch(branch) {
		r.Branch = branch
	}
}

// mainBranch stands for any of the MainBranches.
const mainBranch = "main"

// MainBranches returns the names of a project's main branch.
func MainBranches() []string { return []string{mainBranch, "master", "trunk"} }

func isMainBranch(branch string) bool { return slices.Contains(MainBranches(), branch) }
