package repairs

import (
	"slices"
	"strings"

	"neuroflake/internal/lang/java/javaedit"
)

// mostResets is the number of methods that are tried. It is a judgement.
const mostResets = 2

// resetMethod calls what the project, or the library, offers to reset the state.
var resetMethod = repair{"reset-method", stateCauses, func(j *job) {
	s := j.state()
	methods := s.resetMethods()
	for _, at := range j.resets(s) {
		for _, found := range methods[:min(len(methods), mostResets)] {
			j.offerChores(at, "reset"+s.noun, "Call "+found.class.Name()+"."+found.method.Name()+"()", func(p *javaedit.Patch, c *chore) bool {
				receiver, isReachable := s.receiver(p, c, found.class, found.method)
				c.do(receiver + found.method.Name() + "();")
				c.throws = found.method.First("throws") != nil
				return isReachable
			})
		}
		for _, known := range libraryResets {
			if simple := javaedit.BareType(known.class); strings.HasPrefix(j.State, known.state) || j.isCalledByPolluter(simple) {
				j.offerChores(at, "reset"+simple, "Call "+simple+"."+known.call, func(p *javaedit.Patch, c *chore) bool {
					c.do(p.Type(c.class, known.class) + "." + known.call + ";")
					return j.Has(known.class, "") || strings.HasPrefix(j.State, known.state)
				})
			}
		}
	}
}}

// resetVerbs begin the names of methods that put state back, the surest first.
var resetVerbs = []string{"reset", "restore", "clear", "clean", "empty", "flush", "purge", "invalidate", "unset", "removeAll", "deleteAll", "unregisterAll",
	"remove", "reload", "reinit", "refresh", "init", "release", "destroy", "dispose", "shutdown", "close", "stop"}

type classMethod struct{ class, method *node }

// resetMethods returns those without parameters that change the state and are named as if they put it back.
func (s sharedState) resetMethods() (methods []classMethod) {
	for _, verb := range resetVerbs {
		for _, class := range []*node{s.owner, s.object} {
			for _, method := range class.Methods() {
				found := classMethod{class, method}
				isFixture := method.IsTest() || method.Annotation("Before", "BeforeEach", "BeforeMethod", "After", "AfterEach", "AfterMethod") != nil
				if strings.HasPrefix(method.Name(), verb) && len(method.Parameters()) == 0 && !isFixture && !slices.Contains(methods, found) && (method.Body() == nil || s.isChangedBy(method)) {
					methods = append(methods, found)
				}
			}
		}
	}
	return methods
}

// libraryResets has the start of a state's name, and the static call that resets it.
var libraryResets = []struct{ state, class, call string }{
	{"default Authenticator", "java.net.Authenticator", "setDefault(null)"},
	{"org.slf4j.MDC", "org.slf4j.MDC", "clear()"},
	{"org.apache.logging.log4j.ThreadContext", "org.apache.logging.log4j.ThreadContext", "clearAll()"},
	{"org.joda.time.DateTimeUtils", "org.joda.time.DateTimeUtils", "setCurrentMillisSystem()"},
	{"org.springframework.security.core.context.", "org.springframework.security.core.context.SecurityContextHolder", "clearContext()"},
	{"org.springframework.web.context.request.RequestContextHolder", "org.springframework.web.context.request.RequestContextHolder", "resetRequestAttributes()"},
	{"org.springframework.context.i18n.LocaleContextHolder", "org.springframework.context.i18n.LocaleContextHolder", "resetLocaleContext()"},
	{"io.reactivex.plugins.RxJavaPlugins", "io.reactivex.plugins.RxJavaPlugins", "reset()"},
	{"io.reactivex.rxjava3.plugins.RxJavaPlugins", "io.reactivex.rxjava3.plugins.RxJavaPlugins", "reset()"},
	{"io.restassured.RestAssured", "io.restassured.RestAssured", "reset()"},
	{"org.awaitility.Awaitility", "org.awaitility.Awaitility", "reset()"},
	{"io.opentelemetry.api.GlobalOpenTelemetry", "io.opentelemetry.api.GlobalOpenTelemetry", "resetForTest()"},
	{"com.codahale.metrics.SharedMetricRegistries", "com.codahale.metrics.SharedMetricRegistries", "clear()"},
	{"io.prometheus.client.CollectorRegistry", "io.prometheus.client.CollectorRegistry", "defaultRegistry.clear()"},
}

func (j *job) isCalledByPolluter(class string) bool {
	return slices.ContainsFunc(j.polluters(), func(a actor) bool {
		return slices.ContainsFunc(append(a.eachTime(), a.once()...), func(code *node) bool {
			return slices.ContainsFunc(code.Calls(), func(call *node) bool { return call.Receiver().Name() == class })
		})
	})
}
