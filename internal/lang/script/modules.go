package script

import (
	"cmp"
	"strings"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/lang"
	"neuroflake/internal/lang/neutral"
	"neuroflake/internal/lang/syntax"
)

// origin is a module, or a member of one.
type origin struct{ specifier, member string }

const (
	defaultExport = "default"
	// builtIn begins the specifier of a module that the library table describes, and that no file of the project can stand for.
	builtIn = "node:"
	// promisedTimers is the class of timers/promises.
	promisedTimers = "promisedTimers"
)

func isBuiltIn(specifier string) bool { return strings.HasPrefix(specifier, builtIn) }

// knownModules gives the class under which library.csv lists each module.
var knownModules = func() map[string]string {
	classes := lang.ByName(map[string]string{
		"fs": "fs-extra graceful-fs", "fsPromises": "fs/promises", promisedTimers: "timers/promises", "assert": "assert/strict uvu/assert",
		"path": "path/posix pathe", "fetch": "node-fetch cross-fetch", "glob": "fast-glob globby tinyglobby", "moment": "moment-timezone dayjs",
		"userEvent": "@testing-library/user-event", "WebSocket": "ws", "faker": "@faker-js/faker", "MockDate": "mockdate", "FakeTimers": "@sinonjs/fake-timers",
		"lodash": "lodash-es underscore", "waitForExpect": "wait-for-expect",
	})
	for name := range strings.FieldsSeq(`assert axios child_process crypto dgram dns fs glob got http http2 https lodash moment net nock os path
		perf_hooks process sinon supertest timekeeper tls tmp undici worker_threads execa chai rimraf`) {
		classes[name] = name
	}
	return classes
}()

func specifierOf(written string) string {
	if class := knownModules[strings.TrimPrefix(written, builtIn)]; class != "" {
		return builtIn + class
	}
	return withoutExtension(strings.ReplaceAll(written, `"`, ""))
}

// of returns the origin of a member of a module. That which a library exports by default is the library itself.
func (from origin) of(member string) origin {
	switch {
	case member == defaultExport && isBuiltIn(from.specifier):
		return from
	case from.specifier == builtIn+"fs" && member == "promises":
		return origin{specifier: builtIn + "fsPromises"}
	}
	return origin{from.specifier, member}
}

// originOf returns what an imported name, or a member of an imported module, stands for.
func (c *converter) originOf(n *syntax.Node) (from origin, ok bool) {
	object, member := c.split(n)
	if member != "" && isName(object) {
		whole, ok := c.originOf(object)
		return whole.of(member), ok && whole.member == ""
	}
	if !isName(n) {
		return origin{}, false
	}
	if known := c.visible[c.text(n)]; known != nil && known.from != nil {
		return *known.from, true
	} else if known != nil {
		return origin{}, false
	}
	from.specifier, from.member, ok = c.Imported(c.text(n))
	return from, ok && from.specifier != ""
}

func (c *converter) imported(from origin, at *syntax.Node) *neutral.Node {
	module := c.Node(neutral.Namespace, from.specifier, at)
	if from.member == "" {
		return module
	}
	return c.Node(neutral.Member, from.member, at, module)
}

func (c *converter) moduleAt(source *syntax.Node) origin {
	from := origin{specifier: specifierOf(c.content(source))}
	c.packages[c.content(source)] = true
	return from
}

// required recognises require("m"), import("m") and a member of either.
func (c *converter) required(n *syntax.Node) (from origin, ok bool) {
	if n = settled(n); n.Is("member_expression") {
		object, member := c.split(n)
		if object = settled(object); object.Is("call_expression") {
			from, ok = c.required(object)
		}
		return from.of(member), ok
	}
	source := n.Child("arguments").Operand()
	if callee := c.text(n.Child("function")); (callee == "require" || callee == "import") && source.Is("string") && c.content(source) != "" {
		return c.moduleAt(source), true
	}
	return origin{}, false
}

// importBy reports whether a declaration only names a module or members of one, and gives each name to bind.
func (c *converter) importBy(pattern, value *syntax.Node, bind func(name string, from origin)) bool {
	from, ok := c.required(value)
	if !ok && c.inner == nil { // In a function, a copy of a member may be there to put it back.
		from, ok = c.originOf(bare(value))
		ok = ok && (from.member == "" || ir.IsCapitalized(from.member) || from.member == c.text(pattern))
	}
	switch {
	case ok && isName(pattern):
		bind(c.text(pattern), from)
	case ok && pattern.Is("object_pattern") && from.member == "":
		for entry := range pattern.Parts {
			name := patternOf(cmp.Or(entry.Child("value"), entry))
			if isName(name) {
				bind(c.text(name), from.of(c.keyOf(entry)))
			}
		}
	default:
		return false
	}
	return true
}

func (c *converter) bindImport(name string, from origin) { c.Import(name, from.specifier, from.member) }

// importStatement declares the names that a statement at the top of the file imports, or passes on.
func (c *converter) importStatement(n *syntax.Node) {
	source := cmp.Or(n.Child("source"), n.First("import_require_clause").Child("source"))
	if isDeclarationList(n) {
		for declarator := range n.Parts {
			c.importBy(declarator.Child("name"), declarator.Child("value"), c.bindImport)
		}
	}
	if source == nil || c.content(source) == "" {
		return
	}
	module := c.moduleAt(source)
	if n.First("*") != nil {
		c.ImportAll(module.specifier)
	}
	n.Walk(func(part *syntax.Node) bool {
		switch part.Kind {
		case "import_clause":
			if name := part.First("identifier"); name != nil {
				c.bindImport(c.text(name), module.of(defaultExport))
			}
		case "namespace_import", "namespace_export", "import_require_clause":
			c.bindImport(c.text(part.Operand()), module)
		case "import_specifier", "export_specifier":
			name := part.Child("name")
			c.bindImport(c.text(cmp.Or(part.Child("alias"), name)), module.of(c.text(name)))
		}
		return true
	})
}

// exports is what a module has said so far of what it exports.
type exports struct {
	// holders holds the names of the object that CommonJS exports.
	holders map[string]bool
	// aliases holds the names under which the module's own declarations are exported, each before that of the declaration.
	aliases [][2]string
}

func (c *converter) isExports(n *syntax.Node) bool {
	if isName(n) {
		name := c.text(n)
		return c.visible[name] == nil && (name == "exports" || c.holders[name])
	}
	return n.Is("member_expression") && c.text(n) == "module.exports"
}

// exportStatement declares what an ES module's export statement does.
func (c *converter) exportStatement(s *suite, n *syntax.Node) {
	switch declaration := n.Child("declaration"); {
	case n.Child("source") != nil:
	case declaration != nil:
		if c.declaration(s, declaration); n.First("default") != nil {
			c.aliases = append(c.aliases, [2]string{defaultExport, c.text(declaration.Child("name"))})
		}
	case n.First("export_clause") != nil:
		for specifier := range n.First("export_clause").Parts {
			if alias := specifier.Child("alias"); alias != nil {
				c.aliases = append(c.aliases, [2]string{c.text(alias), c.text(specifier.Child("name"))})
			}
		}
	default:
		c.exportWhole(s, cmp.Or(n.Child("value"), n.Operand()), false)
	}
}

// exportAssignment declares what module.exports = … or exports.name = … does, and reports whether the assignment is one.
func (c *converter) exportAssignment(s *suite, target, value *syntax.Node) bool {
	object, name := c.split(target)
	switch {
	case c.isExports(target):
		c.exportWhole(s, value, true)
	case name != "" && c.isExports(object):
		c.export(s, name, target, value)
	default:
		return false
	}
	return true
}

func (c *converter) exportWhole(s *suite, value *syntax.Node, isCommonJS bool) {
	for value = bare(value); value.Is("assignment_expression"); {
		value = bare(value.Child("right"))
	}
	switch from, isRequired := c.required(value); {
	case value == nil:
	case isRequired && from.member == "":
		c.ImportAll(from.specifier)
		c.bindImport(defaultExport, from.of(defaultExport))
		c.bindImport(callName, from.of(callName))
	case value.Is("object") && isCommonJS:
		for entry := range value.Parts {
			if name := c.keyOf(entry); name != "" {
				c.export(s, name, entry, valueOf(entry))
			}
		}
	case value.Child("name") != nil:
		c.named(s, c.text(value.Child("name")), value, value, ir.Final)
		c.aliases = append(c.aliases, [2]string{defaultExport, c.text(value.Child("name"))})
	case isName(value):
		c.aliases = append(c.aliases, [2]string{defaultExport, c.text(value)})
	default:
		c.named(s, defaultExport, value, value, ir.Final)
		c.aliases = append(c.aliases, [2]string{callName, defaultExport})
	}
}

func (c *converter) export(s *suite, name string, at, value *syntax.Node) {
	if from, ok := c.required(value); ok {
		c.bindImport(name, from)
	} else if value = bare(value); isName(value) {
		c.aliases = append(c.aliases, [2]string{name, c.text(value)})
	} else {
		c.named(s, name, at, value, 0)
	}
}

// finishExports adds the aliases last, when it is known that they hide none of the file's own names.
func (c *converter) finishExports() {
	add := func(alias, name string) {
		if _, _, isTaken := c.Imported(alias); !isTaken && !c.declared[alias] && alias != name {
			c.Import(alias, "", name)
		}
	}
	for _, pair := range c.aliases {
		if add(pair[0], pair[1]); pair[0] == defaultExport {
			add(callName, pair[1])
		}
	}
	add(defaultExport, "") // That of a CommonJS module is the module itself.
}
