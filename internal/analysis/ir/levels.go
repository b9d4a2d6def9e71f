package ir

import "slices"

// CallLevel is a set of methods that call only those of earlier levels, and each other within cycles.
type CallLevel struct {
	Methods []*Method
	callers map[*Method][]*Method // Within cycles.
}

// Callers returns, once each, the methods of the level that call one of the given ones.
func (l *CallLevel) Callers(of []*Method) (callers []*Method) {
	for _, method := range of {
		callers = append(callers, l.callers[method]...)
	}
	slices.SortFunc(callers, func(a, b *Method) int { return a.ID - b.ID })
	return slices.Compact(callers)
}

// CallLevels returns the methods that test code may call, with callees before their callers.
func (p *Program) CallLevels() []CallLevel {
	s := levelSorter{nodes: make([]callNode, len(p.Methods))}
	for _, method := range p.Methods {
		if !p.StartsCalls(method) {
			continue
		}
		for callee := range method.callees {
			if s.nodes[callee.ID].order == 0 {
				s.visit(callee)
			}
		}
	}
	return s.levels
}

func (m *Method) callees(yield func(*Method) bool) {
	for i := range m.Ops {
		if op := &m.Ops[i]; op.Kind == Call || op.Kind == New {
			for _, callee := range m.Link(op).Callees {
				if !yield(callee.Method) {
					return
				}
			}
		}
	}
}

// levelSorter finds the cycles of calls by Tarjan's algorithm.
type levelSorter struct {
	nodes   []callNode // By method ID.
	stack   []*Method
	visited int32
	levels  []CallLevel
}

type callNode struct {
	order, lowest, level int32
	open                 bool
}

func (s *levelSorter) visit(method *Method) {
	s.visited++
	node, base := &s.nodes[method.ID], len(s.stack)
	*node, s.stack = callNode{order: s.visited, lowest: s.visited, open: true}, append(s.stack, method)
	isCycle := false
	for callee := range method.callees {
		next := &s.nodes[callee.ID]
		if next.order == 0 {
			s.visit(callee)
		}
		if next.open {
			node.lowest, isCycle = min(node.lowest, next.lowest), true
		} else {
			node.level = max(node.level, next.level+1)
		}
	}
	if node.lowest == node.order {
		s.close(s.stack[base:], isCycle)
		s.stack = s.stack[:base]
	}
}

// close puts the methods of one cycle, or a single one, on the first level above all that they call.
func (s *levelSorter) close(methods []*Method, isCycle bool) {
	var at int32
	for _, method := range methods {
		at = max(at, s.nodes[method.ID].level)
	}
	if int(at) == len(s.levels) {
		s.levels = append(s.levels, CallLevel{callers: map[*Method][]*Method{}})
	}
	level := &s.levels[at]
	level.Methods = append(level.Methods, methods...)
	for i := 0; i < len(methods) && isCycle; i++ {
		for callee := range methods[i].callees {
			if s.nodes[callee.ID].open {
				level.callers[callee] = append(level.callers[callee], methods[i])
			}
		}
	}
	for _, method := range methods {
		s.nodes[method.ID].open, s.nodes[method.ID].level = false, at
	}
}
