package quarantine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"neuroflake/internal/base/plaintext"
	"neuroflake/internal/core"
	"neuroflake/internal/project/checkout"
	"neuroflake/internal/track/history"
	"neuroflake/internal/track/testreport"
)

// Request is what a person says about a test to quarantine. What it leaves out, a renewed entry keeps.
type Request struct {
	// Test is an id or its end, with or without a case; a pytest node id; or a class, for its set-up.
	Test, Module                      string
	Category, Owner, Deadline, Reason string
	// AnyFailure, unless it is nil, says whether the entry excuses failures of every kind.
	AnyFailure *bool
}

// Admission decides on requests.
type Admission struct {
	Project *checkout.Checkout
	// Records holds, by id, those that history.NameMatcher selects for a request's test.
	Records map[string][]*history.Record
	// Branch is the current one. Failures on others do not make a test broken.
	Branch string
	Now    time.Time
	Warn   func(format string, args ...any)
}

// Admit adds a request's entry to a list, or renews it. It refuses a test that is broken,
// and one that neither the history nor an entry shows to be flaky.
func (a Admission) Admit(ctx context.Context, list *List, request Request) (*Entry, error) {
	target, err := a.resolve(list, request)
	if err != nil {
		return nil, InputError{err}
	}
	entry := &Entry{Test: target.id, Module: target.module, Added: a.Now.UTC().Format(time.DateOnly), Signatures: []string{}}
	if target.old != nil {
		entry = new(*target.old)
		entry.Signatures = append([]string{}, entry.Signatures...)
	}
	request.applyTo(entry)
	if err := a.weighEvidence(entry, target); err != nil {
		return nil, InputError{fmt.Errorf("%s is refused: %w", request.Test, err)}
	}
	place := checkout.Place{Module: entry.Module}
	if len(target.cases) > 0 {
		place.File = target.cases[0].File
	}
	declared := a.Project.Declaration(ctx, entry.Test, place)
	if isDeclared(entry.Test, declared) {
		entry.File = declared.File
	}
	if err := a.checkComplete(ctx, entry, declared); err != nil {
		return nil, InputError{fmt.Errorf("the entry for %s is incomplete:\n%w", request.Test, err)}
	}
	return entry, list.put(entry)
}

// isDeclared reports whether the sources show a test. A set-up has a file, but no line.
func isDeclared(id string, declared checkout.Declaration) bool {
	return declared.Line > 0 || core.IsSetupID(id) && declared.File != ""
}

func (r Request) applyTo(e *Entry) {
	e.Category = cmp.Or(core.Cause(strings.ToUpper(strings.ReplaceAll(r.Category, "-", "_"))), e.Category)
	e.Owner, e.Deadline, e.Reason = cmp.Or(strings.TrimSpace(r.Owner), e.Owner), cmp.Or(r.Deadline, e.Deadline), cmp.Or(r.Reason, e.Reason)
	if r.AnyFailure != nil {
		e.AnyFailure = *r.AnyFailure
	}
}

func (a Admission) checkComplete(ctx context.Context, entry *Entry, declared checkout.Declaration) error {
	err := entry.validate()
	if checkDeadline(entry.Deadline) == nil && entry.DaysLeft(a.Now) < 0 {
		err = errors.Join(err, fmt.Errorf("the deadline %s has passed", entry.Deadline))
	}
	if checkOwner(entry.Owner) != nil {
		if owner, source := suggestOwner(ctx, a.Project, declared); owner != "" {
			err = errors.Join(err, fmt.Errorf("%s suggests --owner %s", source, plaintext.Command(owner)))
		}
	}
	return err
}

// target is the test that a request names.
type target struct {
	id, module string
	// cases are its records, ordered by key. There may be none if it has an entry.
	cases []*history.Record
	old   *Entry
}

func (a Admission) resolve(list *List, r Request) (target, error) {
	ids := append(slices.Collect(maps.Keys(a.Records)), list.Tests()...)
	spelled := history.Respell(r.Test, ids)
	name, wantedCase := testreport.SplitID(spelled)
	id, wholeErr := core.CompleteID(spelled, ids)
	withoutCase, err := core.CompleteID(name, ids)
	if err := cmp.Or(wholeErr, err); err != nil {
		return target{}, err
	}
	cases, entries := slices.Clone(a.Records[id]), list.ofTest(id)
	if !slices.Contains(ids, id) {
		id = withoutCase
		cases = casesAround(a.Records[id], wantedCase)
		entries = slices.DeleteFunc(list.ofTest(id), func(e *Entry) bool {
			return cases == nil && !e.Covers(history.Key{ID: id, Case: wantedCase, Module: e.Module})
		})
	}
	var modules []string
	for _, record := range cases {
		modules = append(modules, record.Module)
	}
	for _, entry := range entries {
		modules = append(modules, entry.Module)
	}
	modules = union(slices.DeleteFunc(modules, func(module string) bool { return r.Module != "" && module != checkout.CleanModule(r.Module) }), nil)
	switch {
	case len(modules) == 0:
		return target{}, fmt.Errorf("%s is refused: the history has no result for it, so there is no evidence that it is flaky; run `neuroflake rerun` on it, or `neuroflake ingest` on its reports", r.Test)
	case len(modules) > 1:
		return target{}, fmt.Errorf("%s is in several modules, such as %q and %q; choose with --module", r.Test, cmp.Or(modules[0], "."), modules[len(modules)-1])
	}
	t := target{id: id, module: modules[0], cases: slices.DeleteFunc(cases, func(c *history.Record) bool { return c.Module != modules[0] })}
	if i := list.index(t.id, t.module); i >= 0 {
		t.old = list.Entries[i]
	}
	return t, nil
}

// casesAround returns the records of one case and of its parents, which in Go fail with it; or nil if it has none.
func casesAround(records []*history.Record, wanted string) []*history.Record {
	if !slices.ContainsFunc(records, func(c *history.Record) bool { return c.Case == wanted }) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(records), func(c *history.Record) bool {
		return c.Case != wanted && !strings.HasPrefix(wanted, c.Case+"/")
	})
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}
