package kotlin

import (
	"strings"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/lang"
	"neuroflake/internal/lang/neutral"
)

var (
	makesMock     = lang.NameSet("mock mockk mockkClass")
	stubsCall     = lang.NameSet("every coEvery justRun coJustRun")
	verifiesCalls = lang.NameSet("verify coVerify verifyAll coVerifyAll verifyOrder coVerifyOrder verifySequence coVerifySequence")
	mocksGlobally = lang.NameSet("mockkObject mockkStatic mockkConstructor")
	endsMocking   = lang.NameSet("unmockkAll unmockkObject unmockkStatic unmockkConstructor clearAllMocks clearStaticMockk clearConstructorMockk")
)

// mocking spells MockK as Mockito. The lambdas of every and verify only name calls, and do not make them.
func (u *unit) mocking(c *call) (*code, bool) {
	switch {
	case c.receiver != nil:
	case makesMock[c.name]:
		var class []*code
		if c.typeArgument != "" {
			class = append(class, u.Node(neutral.ClassLiteral, c.typeArgument, c.at))
		} else if c.name != "mockk" {
			class = u.argumentsOf(c)
		}
		mock := u.Node(neutral.Cast, "", c.at, u.Call("mock", c.at, u.Node(neutral.Name, "Mockito", c.at), class...))
		mock.Type = c.typeArgument
		return mock, true
	case !u.usesMockK:
	case stubsCall[c.name] && c.lambda != nil:
		return u.stub(c), true
	case verifiesCalls[c.name] && c.lambda != nil:
		return u.verify(c), true
	case endsMocking[c.name]: // Which mocks it ends is not told apart.
		return u.Call("unmockkAll", c.at, nil), true
	case mocksGlobally[c.name] && c.lambda != nil:
		return u.Node(neutral.Try, "", c.whole, u.spliceCall(c), u.Call("unmockkAll", lastChild(c.lambda), nil)), true
	case mocksGlobally[c.name]: // Calls go through until they are stubbed.
		return u.Call(c.name, c.at, nil), true
	}
	return nil, false
}

// namedCall reads what a statement in such a lambda names: a call, or the accessor of a property.
func (u *unit) namedCall(statement *node) *call {
	switch {
	case statement.Is("navigation_expression"):
		return &call{at: statement, receiver: firstChild(statement), name: u.name(lastChild(lastChild(statement)))}
	case statement.Is("assignment"):
		holder, step := splitTarget(firstChild(statement))
		return &call{at: statement, receiver: holder, name: setterOf(u.name(lastChild(step)))}
	}
	return u.readCall(statement)
}

// stub gives a member of a class or an object as text, which the library table then describes as replaced for all tests.
func (u *unit) stub(c *call) *code {
	stubbed := u.namedCall(lastPart(c.lambda.First("statements")))
	class := u.className(stubbed.receiver)
	if constructed := u.readCall(stubbed.receiver); constructed.name == "anyConstructed" {
		class = constructed.typeArgument
	}
	if class == "" || strings.Contains(class, "_") || stubbed.name == "" {
		return u.Call("when", c.at, nil)
	}
	return u.Call("every", c.at, nil, u.Text(ir.SimpleName(class)+"."+stubbed.name, c.at))
}

func (u *unit) verify(c *call) *code {
	var checks []*code
	for statement := range c.lambda.First("statements").Parts {
		verified := u.namedCall(statement)
		arguments := []*code{u.expression(verified.receiver)}
		switch limit := u.named(c, "timeout"); {
		case limit != nil && len(checks) == 0:
			arguments = append(arguments, u.Call("timeout", limit, nil, u.expression(limit)))
		case u.tree.Text(u.named(c, "exactly")) == "0", u.tree.Text(u.named(c, "inverse")) == "true", strings.HasPrefix(verified.name, "wasNot"):
			arguments = append(arguments, u.Call("never", c.at, nil))
		}
		checks = append(checks, u.Call(verified.name, statement, u.Call("verify", statement, nil, arguments...), u.argumentsOf(verified)...))
	}
	return u.Node(neutral.Block, "", c.whole, checks...)
}
