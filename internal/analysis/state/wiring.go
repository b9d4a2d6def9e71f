package state

import (
	"slices"

	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/ir"
)

// maxWired bounds each list of a Wiring. It is a judgement, above what one test plugs together.
const maxWired = 32

// Wiring is what a test makes, and so can hand to the code under test. Summaries do not know which of
// several implementations a call runs, or whether it goes to a mock, but the test often does.
type Wiring struct {
	made   []*ir.Class
	mocked []string // The simple names of types.
	// patched holds the simple names of the functions, variables and settings that the test replaces.
	patched                       []string
	fixesClock, skipsWaits, seeds bool
}

func (w *Wiring) addMade(class *ir.Class) {
	if class != nil && len(w.made) < maxWired && !slices.Contains(w.made, class) {
		w.made = append(slices.Clip(w.made), class)
	}
}

func (w *Wiring) addMocked(name string) {
	if len(w.mocked) < maxWired && !slices.Contains(w.mocked, name) {
		w.mocked = append(slices.Clip(w.mocked), name)
	}
}

func (w *Wiring) addMockFields(class *ir.Class) {
	for _, ancestor := range class.Lineage {
		for _, field := range ancestor.Fields {
			if field.Mock {
				w.addMocked(field.Type.Name)
			}
		}
	}
}

// Weigh returns the factor by which the wiring changes the strength of what lies at the end of a site's calls.
// It is 0 if one of them goes to a mock, a patch or another implementation, and above 1 if the test chose the one on the way.
func (w *Wiring) Weigh(site *flow.Site) float32 {
	if w.cutsOff(site) {
		return 0
	}
	factor := float32(1)
	for at := site; at != nil && at.Inner() != nil; at = at.Inner() {
		if op := at.Op(); op.Kind == ir.Call && op.Target != ir.None {
			factor *= w.weighCall(at, at.Inner().Method())
		}
	}
	return factor
}

func (w *Wiring) weighCall(call *flow.Site, callee *ir.Method) float32 {
	caller := call.Method()
	declared, source := caller.LinkAt(call.Op().Target).Type, caller.Source(call.Op().Target)
	if declared.Class == nil || declared.Exact || callee.Is(ir.Static) || source == nil {
		return 1
	}
	field := caller.Link(source).Field
	if source.Kind != ir.Parameter && (field == nil || field.Is(ir.Static)) {
		return 1 // The code gets this object by itself.
	}
	isReplaced := !caller.Class.File.TestCode && slices.Contains(w.mocked, declared.Name)
	for _, class := range w.made {
		switch {
		case !slices.Contains(class.Lineage, declared.Class):
		case class.Override(call.Link().Declared) == callee || callee.Class == call.Link().Declared.Class && callee != call.Link().Declared:
			return 1 / certaintyOf(call.Link(), callee)
		case class != caller.Class && !slices.Contains(class.Lineage, caller.Class): // A decorator is not what it decorates.
			isReplaced = true
		}
	}
	if isReplaced {
		return 0
	}
	return 1
}

func certaintyOf(link *ir.Link, callee *ir.Method) float32 {
	for _, c := range link.Callees {
		if c.Method == callee {
			return c.Certainty
		}
	}
	return 1
}
