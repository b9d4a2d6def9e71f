package flow

import (
	"slices"
	"strconv"
	"strings"
)

// Scope says where, seen from a test, some code runs.
type Scope uint8

// The scopes.
const (
	InBody Scope = iota
	InFixture
	InCallee
)

// Finding is the strongest match of a rule within a scope.
type Finding struct {
	Rule     *Rule
	Scope    Scope
	Strength float32
	// Amount is the sum of the strengths of all matches.
	Amount float32
	// Polluters are indices of tests.
	Polluters []int

	at, assertion *site
	state         state
}

// Step is a place on the way from a test to a finding.
type Step struct {
	What string
	File string
	Line int
}

// found records a match. It returns the finding if this match is now its strongest.
func (m *machine) found(rule *Rule, at *site, strength float32, p phase, assertion *site) *Finding {
	if strength < faintest {
		return nil
	}
	scope := p.scope()
	if at.inner != nil {
		scope = InCallee
	}
	i := slices.IndexFunc(m.findings, func(f Finding) bool { return f.Rule == rule && f.Scope == scope })
	if i < 0 {
		i, m.findings = len(m.findings), append(m.findings, Finding{Rule: rule, Scope: scope})
	}
	finding := &m.findings[i]
	finding.Amount += strength
	if strength <= finding.Strength {
		return nil
	}
	finding.Strength, finding.at, finding.assertion = strength, at, assertion
	return finding
}

func (p phase) scope() Scope {
	if p == testBody {
		return InBody
	}
	return InFixture
}

// Path returns the calls that lead to the finding, and last the finding's own place.
func (f *Finding) Path() []Step {
	var steps []Step
	for at := f.at.caller; at != nil; at = at.caller {
		steps = append(steps, at.step())
	}
	slices.Reverse(steps)
	for at := f.at; at != nil; at = at.inner {
		steps = append(steps, at.step())
	}
	return steps
}

func (s *site) step() Step { return Step{s.describe(), s.method.Class.File.Path, int(s.op.Line)} }

// State names the shared state that the finding is about, if any.
func (f *Finding) State() string { return f.state.String() }

// Message says in one clause what was found; what is the last step of its Path.
func (f *Finding) Message(what string) string {
	message := what + " " + f.Rule.predicate
	if strings.HasSuffix(message, "%s") {
		message = strings.TrimSuffix(message, "%s") + f.State()
	}
	if f.assertion != nil {
		at := f.assertion
		for at.caller != nil {
			at = at.caller
		}
		if at.method.Class.File != f.at.innermost().method.Class.File {
			path := at.method.Class.File.Path
			return message + " at " + path[strings.LastIndexByte(path, '/')+1:] + ":" + strconv.Itoa(int(at.op.Line))
		}
		return message + " on line " + strconv.Itoa(int(at.op.Line))
	}
	return message
}
