package reuse

import (
	"encoding/binary"
	"maps"
	"slices"

	"github.com/cespare/xxhash/v2"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/analysis/state"
)

// Plan is the part of a program that needs analysing.
type Plan struct {
	Program *ir.Program
	// Tests holds those whose results are due, and the ones that share state with them. Shared is their analysis.
	Tests  []ir.Test
	Shared *state.Analysis
	due    []bool // By file; nil for all.
}

// IsDue reports whether a test's result is wanted.
func (p *Plan) IsDue(test *ir.Test) bool { return p.due == nil || p.due[test.Class.File.Position()] }

// planner narrows one program. Its slices are by the position of a file.
type planner struct {
	*graph
	program      *ir.Program
	table        *library.Table
	followsCalls bool
	tests        [][]ir.Test
	now          []*entry
}

// Plan analyses the shared state of those tests, ordered by file, whose results are not known. A nil Cache knows none.
func (c *Cache) Plan(p *ir.Program, tests []ir.Test, table *library.Table, followCalls bool) *Plan {
	if c == nil {
		return &Plan{Program: p, Tests: tests, Shared: state.New(p, tests, table, followCalls)}
	}
	n := &planner{program: p, table: table, followsCalls: followCalls, tests: byFile(p, tests)}
	n.graph = newGraph(p, n.tests, table)
	changed, usable := make([]bool, len(p.Files)), c.resultsHold()
	for i, file := range p.Files {
		e, old := c.entries[file.Path], c.saved[file.Path]
		e.Digest, n.now = n.digests[i]+binary.LittleEndian.Uint64(e.Content[:]), append(n.now, e)
		if changed[i] = !usable || old == nil || old.Digest != e.Digest; old != nil {
			e.Changes, e.Reads, e.results = old.Changes, old.Reads, old.results
		}
	}
	due := spread(changed, n.reversed())
	// What the changed tests touched before counts too, as does that of files which are gone.
	touched := n.touchedBy(due)
	for path, old := range c.saved {
		if c.entries[path] == nil {
			touched.add(old)
		}
	}
	plan := n.widen(due, touched)
	for i, e := range n.now {
		if plan.due[i] {
			e.results = nil
		}
		c.keep(e)
	}
	return plan
}

func byFile(p *ir.Program, tests []ir.Test) [][]ir.Test {
	lists := make([][]ir.Test, len(p.Files))
	for first, end := 0, 0; first < len(tests); first = end {
		file := tests[first].Class.File
		for end < len(tests) && tests[end].Class.File == file {
			end++
		}
		lists[file.Position()] = tests[first:end]
	}
	return lists
}

// widen analyses the files that are due, and adds those with which they turn out to share state.
func (n *planner) widen(changed []bool, touched touches) *Plan {
	// The changed tests are run with those that they needed before, which mostly proves enough.
	_, guessed := n.affected(changed, touched)
	plan := n.analyse(guessed)
	touched.merge(n.touchedBy(changed))
	due, needed := n.affected(changed, touched)
	for i := range needed {
		if needed[i] && !guessed[i] {
			plan = n.analyse(needed)
			break
		}
	}
	plan.due = due
	return plan
}

// affected returns the files whose results may differ, and those needed to work them out.
func (n *planner) affected(changed []bool, touched touches) (due, needed []bool) {
	due = n.sharingWith(changed, touched)
	return due, n.sharingWith(due, n.touchedBy(due))
}

// sharingWith adds to some files those that change what they touch, or read what they change.
// A file that only reads the same is added if any test changes it, since readers are counted.
func (n *planner) sharingWith(files []bool, touched touches) []bool {
	contested := maps.Clone(touched)
	for _, e := range n.now {
		for _, piece := range e.Changes {
			if _, ok := touched[piece]; ok {
				contested[piece] = true
			}
		}
	}
	isContested := func(piece uint64) bool { return contested[piece] }
	sharing := slices.Clone(files)
	for i, e := range n.now {
		sharing[i] = sharing[i] || slices.ContainsFunc(e.Changes, isContested) || slices.ContainsFunc(e.Reads, isContested)
	}
	return sharing
}

// analyse works out the shared state of some files' tests, and notes what they touch.
func (n *planner) analyse(files []bool) *Plan {
	plan := &Plan{}
	hasTests := make([]bool, len(files))
	for i, e := range n.now {
		if files[i] {
			plan.Tests, hasTests[i], e.Changes, e.Reads = append(plan.Tests, n.tests[i]...), len(n.tests[i]) > 0, nil, nil
		}
	}
	if len(plan.Tests) == 0 {
		return plan
	}
	plan.Program = n.program.Focused(spread(hasTests, n.edges))
	plan.Shared = state.New(plan.Program, plan.Tests, n.table, n.followsCalls)
	for i := range plan.Tests {
		file := plan.Tests[i].Class.File
		e, module := n.now[file.Position()], xxhash.Sum64String(file.Module)
		plan.Shared.Shared(i, func(name string, changes bool) {
			if piece := xxhash.Sum64String(name) + module; changes {
				e.Changes = append(e.Changes, piece)
			} else {
				e.Reads = append(e.Reads, piece)
			}
		})
	}
	for i, e := range n.now {
		if hasTests[i] {
			e.Changes, e.Reads = sortedSet(e.Changes), sortedSet(e.Reads)
		}
	}
	return plan
}

// touches holds pieces of state, and for each whether it is changed.
type touches map[uint64]bool

func (n *planner) touchedBy(files []bool) touches {
	touched := touches{}
	for i, e := range n.now {
		if files[i] {
			touched.add(e)
		}
	}
	return touched
}

func (t touches) add(e *entry) {
	for _, piece := range e.Reads {
		if _, known := t[piece]; !known {
			t[piece] = false
		}
	}
	for _, piece := range e.Changes {
		t[piece] = true
	}
}

func (t touches) merge(other touches) {
	for piece, isChanged := range other {
		t[piece] = t[piece] || isChanged
	}
}
