package fix

import (
	"errors"
	"fmt"
	"slices"

	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/core"
	"neuroflake/internal/execute/hunt"
)

// schema is the version of a Report's JSON.
const schema = 1

// Report is the result of Run. Places are reached from the working folder, and the paths in diffs from the top of the checkout.
type Report struct {
	Schema int `json:"schema"`
	// Patches apply in this order.
	Patches []Patch `json:"patches"`
	// Unfixed has an entry for each test and each of its root causes that no patch mends.
	Unfixed []Unfixed `json:"unfixed"`
	// Written is true once the patches are in the user's files.
	Written bool      `json:"written"`
	Stopped hunt.Stop `json:"stopped,omitempty"`
	Seconds float64   `json:"seconds"`

	// files is what all the patches change.
	files []Change
}

// Root is a root cause, as the hunt gave it.
type Root struct {
	Cause core.Cause `json:"cause,omitempty"`
	hunt.Place
	Message string `json:"message,omitempty"`
	// ApplicationBug is true when the cause lies in production code, where its users meet it too.
	ApplicationBug bool `json:"application_bug"`
}

// Patch is the verified repair of a root cause.
type Patch struct {
	Root
	Module string   `json:"module"`
	Tests  []string `json:"tests"`
	// Repairs names the kinds of repair in it.
	Repairs     []string `json:"repairs"`
	Description string   `json:"description"`
	// Production is true when it changes more than the tests' own code.
	Production bool `json:"production"`
	// Diff has the files' own bytes. JSON text cannot hold those that are not UTF-8, so DiffBase64 then repeats it.
	Diff       string `json:"diff"`
	DiffBase64 string `json:"diff_base64,omitempty"`
	// BuildsOn numbers, from 1, the earlier patches that change the same files.
	BuildsOn []int   `json:"builds_on"`
	Checks   []Check `json:"checks"`
	// NeedlessQuarantine names the quarantine's entries for the tests that it leaves with no known flake.
	NeedlessQuarantine []string `json:"needless_quarantine"`

	// Sources has the file of each of its tests.
	Sources map[string]string `json:"-"`
	// Changes lead from the user's files to this patch, through those that it builds on.
	Changes []Change `json:"-"`
}

// Check is a verification, with what it showed.
type Check struct {
	Name   CheckName `json:"name"`
	Detail string    `json:"detail"`
}

// CheckName names a verification.
type CheckName string

// The verifications.
const (
	Compiles    CheckName = "compiles"
	Mends       CheckName = "mends"
	Experiments CheckName = "experiments"
	Suite       CheckName = "suite"
	CanFail     CheckName = "can-fail"
)

// Unfixed is a test that is left flaky.
type Unfixed struct {
	ID     string `json:"id"`
	Module string `json:"module,omitempty"`
	Reason string `json:"reason"`
	Root
	// Advice says what a person should change.
	Advice string    `json:"advice,omitempty"`
	Tried  []Attempt `json:"tried"`
}

// Attempt is a candidate that did not hold.
type Attempt struct {
	Description string `json:"description"`
	Failed      Check  `json:"failed"`
}

// NewReport returns a report without patches.
func NewReport() *Report { return &Report{Schema: schema, Patches: []Patch{}, Unfixed: []Unfixed{}} }

// Cured returns the tests of a patch that are left with no known flake.
func (r *Report) Cured(patch *Patch) []string {
	return slices.DeleteFunc(slices.Clone(patch.Tests), func(id string) bool {
		return slices.ContainsFunc(r.Unfixed, func(u Unfixed) bool { return u.ID == id && u.Module == patch.Module })
	})
}

// Counts returns the numbers of tests that the patches cure, and of those that are left flaky.
func (r *Report) Counts() (cured, left int) {
	isCured := map[[2]string]bool{}
	for _, patch := range r.Patches {
		for _, id := range patch.Tests {
			isCured[[2]string{patch.Module, id}] = true
		}
	}
	for _, u := range r.Unfixed {
		isCured[[2]string{u.Module, u.ID}] = false
	}
	for _, is := range isCured {
		if is {
			cured++
		}
	}
	return cured, len(isCured) - cured
}

// Check fails when a flake is left without a patch, or the work was interrupted.
func (r *Report) Check() error {
	switch cured, left := r.Counts(); {
	case left > 0:
		return fmt.Errorf("no patch for %d of %s", left, plaintext.Count(cured+left, "test"))
	case r.Stopped == hunt.ByInterrupt:
		return errors.New("interrupted")
	}
	return nil
}
