package rules

import "neuroflake/internal/analysis/state"

var (
	leakRules       = where(func(r *Rule) bool { return r.onLeak != nil })
	dependencyRules = where(func(r *Rule) bool { return r.onDependency != nil })
	resourceRules   = where(func(r *Rule) bool { return r.onResource != nil })
)

func (p *pass) checkState() {
	for i := range p.shared.Resources {
		for _, p.rule = range resourceRules {
			p.rule.onResource(p, &p.shared.Resources[i])
		}
	}
	for i := range p.shared.Leaks {
		for _, p.rule = range leakRules {
			p.rule.onLeak(p, &p.shared.Leaks[i])
		}
	}
	for _, p.rule = range traceRules {
		p.rule.onTrace(p)
	}
	for i := range p.shared.Dependencies {
		for _, p.rule = range dependencyRules {
			p.rule.onDependency(p, &p.shared.Dependencies[i])
		}
	}
}

func atAccess(a *state.Access) match {
	return match{Moment: a.Moment, state: a.State(), isWeighed: true}
}

// atLeak places a match at a write, with the test's own step towards it as its root cause.
func atLeak(a *state.Access) match {
	m := atAccess(a)
	m.rootSpan = a.At.Span()
	return m
}

// atDependency places a match at the read, with the write or the field as its root cause.
func atDependency(d *state.Dependency) match {
	m := atAccess(&d.Access)
	m.assertion, m.rootSpan, m.polluters = d.Assertion, d.Root, d.Writers
	m.doubtful = d.Widespread
	writer := "the test itself"
	if d.Writer != nil {
		writer = d.Writer.Class.Name + "." + d.Writer.Method.Name
	}
	m.subject = d.State().String() + ", which " + writer
	return m
}

// atResource places a match where a port, host or file is used, with the literal that names it as its root cause.
func atResource(r *state.Resource) match {
	return match{Moment: r.Moment, rootSpan: r.Literal(), isWeighed: true}
}
