package flow

import (
	"time"

	"neuroflake/internal/analysis/ir"
)

// Annotated is a Dialect in which annotations stand for code that a framework supplies.
type Annotated interface {
	// TimeLimit returns how long the framework lets a test run, or 0 if it sets no constant limit.
	TimeLimit(test *ir.Test) time.Duration
	// QueryOf returns the query that a method without a body runs for its several rows, or nothing.
	QueryOf(method *ir.Method) string
}

// TimeLimit returns the limit on the whole test, or 0, with the start of its body.
func (t *Trace) TimeLimit() (time.Duration, *Site) {
	method := t.Test.Method
	dialect, ok := method.Class.File.Dialect.(Annotated)
	// Data sets keep or drop a bare method's annotations by its label.
	if !ok || t.Test.Class.Name == "" || len(method.Ops) == 0 {
		return 0, nil
	}
	return dialect.TimeLimit(t.Test), NewSite(method, 0, nil)
}

// declaredRows gives the result of a repository's method the order of the query that it is declared with.
func (f *frame) declaredRows(method *ir.Method, result Value) Value {
	if method == nil || !method.Is(ir.Abstract) {
		return result
	}
	if dialect, ok := method.Class.File.Dialect.(Annotated); ok {
		if query := dialect.QueryOf(method); query != "" {
			return rows(queryMarks(query, f.here()), result.only(^Unordered))
		}
	}
	return result
}
