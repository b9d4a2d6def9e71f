package flow

import "neuroflake/internal/analysis/ir"

// check is a branch of a task, with what its condition looked at.
type check struct {
	looks *footprint
	first int // The position of the first change in the branch.
}

// follow is called before each operation of a stretch. It returns the check that the operation lies under, or nil.
func (c *check) follow(p *footprint, s *stretch, op *ir.Op) *check {
	if c != nil && op.Flags&ir.Guarded != 0 {
		return c
	}
	c.end(p)
	method := s.in.method
	if op.Kind != ir.Combine || method.NameOf(op) != ir.Branch || op.NumOperands == 0 || s.locked || p.ofCondition {
		return nil
	}
	looks := &footprint{Analysis: p.Analysis, ops: maxFootprintOps - maxConditionOps, ofCondition: true}
	looks.slice(s.in, method.Args(op)[0])
	// A condition such as compareAndSet checks and acts in one step.
	if len(p.changes) > 0 && looks.has(p.changes[len(p.changes)-1].object) && p.changes[len(p.changes)-1].At.op.Line == op.Line {
		return nil
	}
	return &check{looks, len(p.changes)}
}

// maxConditionOps bounds the reading of one condition. It is a judgement.
const maxConditionOps = 60

// end marks the changes of a branch that itself changes what was checked, as another thread can pass the check meanwhile.
func (c *check) end(p *footprint) {
	if c == nil {
		return
	}
	changes, isStale := p.changes[c.first:], false
	for i := range changes {
		isStale = isStale || c.looks.has(changes[i].object) && !changes[i].own && !changes[i].Locked
	}
	for i := range changes {
		changes[i].AfterCheck = changes[i].AfterCheck || isStale
	}
}
