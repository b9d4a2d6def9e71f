package core

// Span is a part of a source file.
type Span struct {
	File string
	// Line and EndLine are its first and last lines, counted from 1.
	Line, EndLine int
	// Start and End are byte offsets into the file as it was saved, so they count a byte-order
	// mark, carriage returns and the width of the encoding. End is just past the last byte.
	Start, End int
}
