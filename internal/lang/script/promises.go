package script

import (
	"strings"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/lang"
)

// forEachAsync is what forEach is called when its callback is async, since it drops the callback's promises.
const forEachAsync = "forEachAsync"

// pageActions holds those of Playwright's pages and locators, each of which is a round trip to the browser.
var pageActions = lang.NameSet(`goto reload goBack goForward click dblclick tap fill press pressSequentially check uncheck hover selectOption
	setInputFiles setContent setViewportSize route waitForTimeout waitForSelector waitForURL waitForLoadState waitForFunction`)

// PromiseOf says what the promise stands for that a call returns.
func (dialect) PromiseOf(m *ir.Method, call *ir.Op) ir.Promise {
	switch link, name := m.Link(call), m.NameOf(call); {
	case link.Owner == eventually:
		return ir.OfCheck
	case link.Declared != nil:
		if has(link.Declared, asyncMark) {
			return ir.OfCode
		}
	case link.Owner == "fsPromises" && !strings.HasSuffix(name, "Sync"), has(m, pageMark) && pageActions[name], name == "fetch" && link.Owner == ir.Global:
		return ir.OfInputOutput
	case isAsyncQuery(name), link.Effect == library.Polls && (name == "waitFor" || name == "waitForElementToBeRemoved") && call.NumOperands > 0 && givenCode(m, call):
		return ir.OfCheck
	case name == forEachAsync:
		return ir.OfCallback
	case name == "then" && len(m.Parameters) == 0 && !isCypress(m, call): // With a parameter, the test may end by calling it.
		return ir.OfCallback
	}
	return ir.NoPromise
}

func givenCode(m *ir.Method, call *ir.Op) bool {
	first := m.Source(m.Args(call)[0])
	return first != nil && first.Kind == ir.Lambda
}

// isCypress recognises a chain of its commands, for which the runner waits by itself.
func isCypress(m *ir.Method, call *ir.Op) bool {
	for call.Kind == ir.Call && call.Target != ir.None {
		call = &m.Ops[call.Target]
	}
	return call.Kind == ir.Read && m.NameOf(call) == "cy"
}
