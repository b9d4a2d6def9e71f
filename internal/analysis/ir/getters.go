package ir

// Getter marks a method that runs when a member of its name is read. It is the last bit, to leave the others room.
const Getter Modifiers = 1 << 15

// callGetters turns the reads in a linked file that run a method into calls, and reports whether it must be linked again.
func (f *File) callGetters() (changed bool) {
	for _, class := range f.Classes {
		for m := range class.Bodies {
			for i := range m.Ops {
				op := &m.Ops[i]
				if op.Kind != Read || op.Flags&Assigned != 0 {
					continue
				}
				holder := class
				if op.Target != None {
					holder = m.LinkAt(op.Target).Type.Class
				}
				if holder != nil && holder.hasGetter(m.NameOf(op)) {
					op.Kind, changed = Call, true
				}
			}
		}
	}
	return changed
}

func (c *Class) hasGetter(name string) bool {
	for _, class := range c.Lineage {
		for method := range class.ownMethods(name, 1) {
			return method.Is(Getter)
		}
	}
	return false
}
