package ir

// Assignment is a statement that sets a field of the method's own class and shares no value with the rest of the method.
type Assignment struct {
	Field *Field
	// First and Write are its first and last operations.
	First, Write Ref
}

// Assignments returns, in their order, those of a linked method that are in no branch, loop or lambda.
func (m *Method) Assignments() (found []Assignment) {
	earliest, lastUse := m.dependencies()
	previous := None
	for i := range m.Ops {
		op, write := &m.Ops[i], Ref(i)
		if op.Kind != Write || op.Flags != 0 {
			continue
		}
		first, target := earliest[i], &m.Ops[op.Target]
		standsAlone := first > previous && target.Target == None && m.Link(target).Field != nil
		for ref := first; standsAlone && ref <= write; ref++ {
			standsAlone = earliest[ref] >= first && lastUse[ref] <= write && m.Ops[ref].Kind != Parameter
		}
		if standsAlone {
			found = append(found, Assignment{m.Link(target).Field, first, write})
		}
		previous = write
	}
	return found
}

// dependencies returns for each operation the earliest one that it depends on, and the last one that refers to it.
func (m *Method) dependencies() (earliest, lastUse []Ref) {
	earliest, lastUse = make([]Ref, len(m.Ops)), make([]Ref, len(m.Ops))
	for i := range m.Ops {
		earliest[i] = Ref(i)
		use := func(ref Ref) {
			if ref != None {
				earliest[i], lastUse[ref] = min(earliest[i], earliest[ref]), Ref(i)
			}
		}
		use(m.Ops[i].Target)
		for _, ref := range m.Args(&m.Ops[i]) {
			use(ref)
		}
	}
	return earliest, lastUse
}

// Part returns a copy of a linked method with only some operations, which must be in order and refer to no others.
func (m *Method) Part(kept []Ref) *Method {
	part := &Method{Declaration: m.Declaration, Class: m.Class, ID: m.ID}
	moved := map[Ref]Ref{None: None}
	for i, ref := range kept {
		moved[ref] = Ref(i)
		op := m.Ops[ref]
		op.Target, op.FirstArg = moved[op.Target], uint32(len(part.Operands))
		for _, operand := range m.Args(&m.Ops[ref]) {
			part.Operands = append(part.Operands, moved[operand])
		}
		part.Ops = append(part.Ops, op)
	}
	return part
}

// IsStaticInit reports whether the method is its class's StaticInit, or a Part of it.
func (m *Method) IsStaticInit() bool { return m.Name == Constructor && m.Is(Static) }
