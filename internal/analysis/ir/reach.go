package ir

// Position returns a file's index in Program.Files, or -1 for that of a folder.
func (f *File) Position() int { return f.number - 1 }

// Links returns all that the operations of a linked file refer to.
func (f *File) Links() []*Link { return f.links }

// Focused returns the program with the same files, in which only the given ones count as starting points of calls.
func (p *Program) Focused(onFiles []bool) *Program {
	focused := *p
	focused.focus = onFiles
	return &focused
}

// StartsCalls reports whether what a method calls is to be analysed.
func (p *Program) StartsCalls(m *Method) bool {
	return m.Class.File.TestCode && (p.focus == nil || p.focus[m.Class.File.Position()])
}
