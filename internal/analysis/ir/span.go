package ir

import "neuroflake/internal/core"

// Span returns the place of an operation in the file as it was saved.
func (f *File) Span(op *Op) core.Span {
	return core.Span{File: f.Path, Line: int(op.Line), EndLine: int(op.EndLine),
		Start: f.Offsets.Saved(int(op.Start)), End: f.Offsets.Saved(int(op.End))}
}

// Span returns the place of the field's name.
func (f *Field) Span() core.Span {
	return f.Class.File.Span(&Op{Line: f.NameLine, EndLine: f.NameLine, Start: f.NameStart, End: f.NameEnd})
}
