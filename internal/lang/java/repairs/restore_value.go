package repairs

import (
	"cmp"
	"slices"
	"strings"

	"neuroflake/internal/lang/java/javaedit"
)

// restoreValue saves the state before a polluter changes it, and puts it back in a teardown.
var restoreValue = repair{"restore-value", stateCauses, func(j *job) {
	s := j.state()
	for _, at := range j.tearDowns(s) {
		j.offerChores(at, "restore"+s.noun, "Restore "+s.name, func(p *javaedit.Patch, c *chore) bool { return j.restoreIn(p, c, s, true) })
	}
}}

// restoreAllValues does so for all that the polluter overwrites. A trace names one state, and may have picked the wrong one of several.
var restoreAllValues = repair{restoreValue.name, stateCauses, func(j *job) {
	s := j.state()
	for _, at := range j.tearDowns(s) {
		j.offerChores(at, "restoreSharedState", "Restore the shared state", func(p *javaedit.Patch, c *chore) bool { return j.restoreIn(p, c, s, false) })
	}
}}

// setting is a value that can be read, and written back. Its code is for one class.
type setting struct {
	typeName, noun, get string
	set                 func(value string) []string
	// isLate is true when it cannot be read yet while the test's class is constructed.
	isLate bool
}

// global is a default of the JVM or of a library.
type global struct{ state, class, valueType, noun, getter, setter string }

var globals = []global{
	{"default locale", "java.util.Locale", "java.util.Locale", "Locale", "getDefault", "setDefault"},
	{"default time zone", "java.util.TimeZone", "java.util.TimeZone", "TimeZone", "getDefault", "setDefault"},
	{"org.joda.time.DateTimeZone.cDefault", "org.joda.time.DateTimeZone", "org.joda.time.DateTimeZone", "Zone", "getDefault", "setDefault"},
	{"java.lang.System.out", "java.lang.System", "java.io.PrintStream", "Out", "out", "setOut"},
	{"java.lang.System.err", "java.lang.System", "java.io.PrintStream", "Err", "err", "setErr"},
	{"java.lang.System.in", "java.lang.System", "java.io.InputStream", "In", "in", "setIn"},
	{"security manager", "java.lang.System", "java.lang.SecurityManager", "SecurityManager", "getSecurityManager", "setSecurityManager"},
	{"context class loader", "java.lang.Thread", "java.lang.ClassLoader", "ClassLoader", "currentThread().getContextClassLoader", "currentThread().setContextClassLoader"},
	{"uncaught exception handler", "java.lang.Thread", "java.lang.Thread.UncaughtExceptionHandler", "Handler", "getDefaultUncaughtExceptionHandler", "setDefaultUncaughtExceptionHandler"},
	{"default ProxySelector", "java.net.ProxySelector", "java.net.ProxySelector", "ProxySelector", "getDefault", "setDefault"},
	{"default CookieHandler", "java.net.CookieHandler", "java.net.CookieHandler", "CookieHandler", "getDefault", "setDefault"},
	{"default ResponseCache", "java.net.ResponseCache", "java.net.ResponseCache", "ResponseCache", "getDefault", "setDefault"},
}

func (g global) isSetBy(call *node) bool {
	return call.IsCall(g.setter[strings.LastIndexByte(g.setter, '.')+1:]) && strings.HasSuffix(g.class, "."+baseOf(call).Name())
}

func (g global) setting(p *javaedit.Patch, class *node) setting {
	owner, get := p.Type(class, g.class)+".", g.getter
	if strings.Contains(get, "get") {
		get += "()"
	}
	return setting{typeName: p.Type(class, g.valueType), noun: g.noun, get: owner + get, set: callWith(owner + g.setter)}
}

func callWith(function string) func(string) []string {
	return func(value string) []string { return []string{function + "(" + value + ");"} }
}

func propertySetting(key, name string) setting {
	words := wordPattern.FindAllString(name, -1)
	return setting{typeName: "String", noun: upperCamel(strings.Join(words[max(len(words)-2, 0):], " ")), get: "System.getProperty(" + key + ")", set: func(value string) []string {
		return []string{"if (" + value + " == null) {", "\tSystem.clearProperty(" + key + ");", "} else {", "\tSystem.setProperty(" + key + ", " + value + ");", "}"}
	}}
}

// restoreIn fills a teardown, and gives its class the fields that hold the old values.
func (j *job) restoreIn(p *javaedit.Patch, c *chore, s sharedState, onlyTheState bool) bool {
	var settings []setting
	hasOthers := false
	for _, code := range c.codeOf(j.polluters()) {
		for _, write := range code.Find("assignment_expression", "update_expression", "method_invocation") {
			for _, found := range settingOf(p, c, write) {
				isOther := !s.isSetBy(write) && !s.isTouchedBy(write)
				if hasOthers = hasOthers || isOther; !isOther || !onlyTheState {
					settings = append(settings, found)
				}
			}
		}
	}
	if len(settings) == 0 || !onlyTheState {
		settings = append(settings, j.settingOfState(p, c, s)...)
	}
	save := &chore{class: c.class, when: beforeEach, name: "save" + strings.TrimPrefix(c.name, "restore")}
	var fields, saved []string
	for _, setting := range settings {
		if slices.Contains(saved, setting.get) || setting.isLate && c.when == afterAll {
			continue
		}
		name, modifiers := p.Fresh(c.class, "original"+setting.noun), "private final "
		if c.when == afterAll {
			modifiers = "private static final "
		}
		if setting.isLate {
			fields = append(fields, "private "+setting.typeName+" "+name+";")
			save.do(name + " = " + setting.get + ";")
		} else {
			fields = append(fields, modifiers+setting.typeName+" "+name+" = "+setting.get+";")
		}
		saved = append(saved, setting.get)
		c.do(setting.set(name)...)
	}
	if len(fields) > 0 {
		p.AddField(c.class, fields...)
		addChore(p, save)
	}
	return onlyTheState || hasOthers
}

// settingOfState serves where it is the code under test that changes the state.
func (j *job) settingOfState(p *javaedit.Patch, c *chore, s sharedState) []setting {
	if i := slices.IndexFunc(globals, func(g global) bool { return g.state == j.State }); i >= 0 {
		return []setting{globals[i].setting(p, c.class)}
	}
	if key, isProperty := strings.CutPrefix(j.State, "property "); isProperty {
		return []setting{propertySetting(`"`+strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(key)+`"`, key)}
	}
	if s.field != nil && s.field.IsVisibleIn(c.class) {
		return fieldSetting(p, c, s.field)
	}
	return nil
}

// settingOf returns what a piece of a test overwrites, if that can be read first.
func settingOf(p *javaedit.Patch, c *chore, write *node) []setting {
	for _, g := range globals {
		if g.isSetBy(write) {
			return []setting{g.setting(p, c.class)}
		}
	}
	switch {
	case isStaticCall(write, "System", "setProperty", "clearProperty"):
		if key, isPortable := p.Port(write.Argument(0), c.class); isPortable {
			return []setting{propertySetting(key, cmp.Or(textOf(write.Argument(0)), write.Argument(0).Name()))}
		}
	case write.Is("assignment_expression", "update_expression"):
		return fieldSetting(p, c, write.Part(0).Variable())
	case len(write.Arguments()) == 1 && isShared(write):
		return accessorSetting(p, c, write)
	}
	return nil
}

// fieldSetting leaves a test's own static fields to reset-value, which needs no second field.
func fieldSetting(p *javaedit.Patch, c *chore, field *node) []setting {
	if !field.IsField() || !field.HasModifier("static") || field.HasModifier("final") || field.File == c.class.File {
		return nil
	}
	typeName, isPortable := p.Port(field.Declaration().Child("type"), c.class)
	if !isPortable {
		return nil
	}
	name := c.qualifier(p, field.Class()) + field.Name()
	return []setting{{typeName: typeName, noun: upperCamel(field.Name()), get: name, set: func(value string) []string { return []string{name + " = " + value + ";"} }}}
}

// accessorSetting pairs the call of a setter with a getter of the same class.
func accessorSetting(p *javaedit.Patch, c *chore, call *node) []setting {
	setter := call.Callee()
	if setter == nil || call.Receiver() == nil {
		return nil
	}
	receiver, isPortable := p.Port(call.Receiver(), c.class)
	for _, getter := range setter.Class().Methods() {
		if !isPortable || !isGetterFor(getter, setter) || !getter.IsVisibleIn(c.class) {
			continue
		}
		if typeName, isPortable := p.Port(getter.Child("type"), c.class); isPortable {
			base := baseOf(call).Variable()
			noun := upperCamel(strings.TrimPrefix(strings.TrimPrefix(getter.Name(), "get"), "is"))
			c.throws = c.throws || setter.First("throws") != nil
			return []setting{{typeName, noun, receiver + "." + getter.Name() + "()", callWith(receiver + "." + setter.Name()), base.IsField() && base.Child("value") == nil}}
		}
	}
	return nil
}

// isGetterFor goes by their names, or by the field that one returns and the other assigns.
func isGetterFor(getter, setter *node) bool {
	if len(getter.Parameters()) > 0 || len(setter.Parameters()) != 1 || getter.First("throws") != nil || getter.Type() != setter.Parameters()[0].Type() {
		return false
	}
	noun, isSetter := strings.CutPrefix(setter.Name(), "set")
	returned := getter.Body().Part(0).Part(0).Variable()
	return isSetter && (getter.Name() == "get"+noun || getter.Name() == "is"+noun) || returned != nil && returned == assignedBy(setter)
}

// assignedBy returns the field to which a method assigns its one parameter, or nil.
func assignedBy(setter *node) *node {
	for _, assignment := range setter.Find("assignment_expression") {
		parameters, field := setter.Parameters(), assignment.Child("left").Variable()
		if len(parameters) == 1 && field.IsField() && assignment.Child("operator").Is("=") && len(parameters[0].UsesIn(assignment.Child("right"))) > 0 {
			return field
		}
	}
	return nil
}
