// Package features turns source code into tests, each with its canonical
// tokens, its data flow and its hazard facts.
//
// Use Extract for one file. For a project, Add every file to a Builder, the
// code under test included, so that calls and inheritance can be followed.
//
// Sources that differ only in layout, comments, local names, printed text or
// provably unreachable code give the same tokens, names and facts.
package features
