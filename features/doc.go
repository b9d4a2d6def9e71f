// Package features turns Java source into tests, each with its canonical
// tokens, its data flow and its hazard facts.
package features
