package python

import (
	"slices"
	"strings"

	"neuroflake/internal/lang"
	"neuroflake/internal/lang/neutral"
	"neuroflake/internal/lang/syntax"
)

// decoratorEffects returns the patches and fake clocks that the decorators of a function, and of its class, put in place.
func (c *converter) decoratorEffects(decorators []*syntax.Node) (effects []*node) {
	isTest := strings.HasPrefix(c.scope.method.Name, "test")
	if isTest {
		decorators = slices.Concat(decorators, c.class.decorators)
	}
	for _, decorator := range decorators {
		call := invocationOf(decorator)
		switch patch, name := c.patch(&call, true), c.lastName(call.function); {
		case patch != nil:
			effects = append(effects, patch.Kid(0))
		case name == "freeze_time" || name == "travel":
			effects = append(effects, c.fixedClock(decorator))
		case c.stubsNetwork(call.function):
			effects = append(effects, c.stubbedNetwork(decorator))
		case isTest && (strings.Contains(name, "mock") || strings.Contains(name, "patch")):
			effects = append(effects, c.callOf(call.function, decorator)) // The project's own. Others are left out, as a mark such as flaky must change no risk.
		}
	}
	return effects
}

func (c *converter) fixedClock(at *syntax.Node) *node {
	return c.libraryCall("freezegun", "freeze_time", at)
}

var (
	networkStubs = lang.NameSet(`responses.activate responses.RequestsMock responses.add responses.get responses.post requests_mock.Mocker requests_mock.mock
		httpretty.activate httpretty.enable httpretty.enabled httmock.HTTMock respx.mock vcr.use_cassette pytest.mark.vcr pook.on pook.activate`)
	networkStubFixtures = lang.NameSet("requests_mock responses httpx_mock respx_mock")
	clockFixtures       = lang.NameSet("freezer time_machine")
)

func (c *converter) stubsNetwork(function *syntax.Node) bool {
	return networkStubs[c.qualified(function)]
}

// stubbedNetwork patches the clients of HTTP.
func (c *converter) stubbedNetwork(at *syntax.Node) *node {
	return c.block(at, c.patched("requests", at), c.patched("httpx", at), c.patched("urlopen", at))
}

// cleanUpAfterYield makes what a context manager does after its yield a clean-up, which its body comes before.
func (c *converter) cleanUpAfterYield(body *node, at *syntax.Node) {
	if after, yields := cutAtYield(body); yields {
		body.Kids = []*node{c.Node(neutral.Try, "", at, c.block(at, body.Kids...), c.block(at, after...))}
	}
}
