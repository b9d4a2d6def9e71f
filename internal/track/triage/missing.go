package triage

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"neuroflake/internal/base/lazy"
	"neuroflake/internal/core"
	"neuroflake/internal/project/checkout"
)

// missingName is something that a failure's message could not find.
type missingName struct {
	name     string
	isModule bool
	// lost is the edit that took the name away or changed its signature, and successor its new name.
	lost      edits
	successor string
	// hasNewSignature is true when the name is still there, with other parameters.
	hasNewSignature bool
	// deliberate is true when the change that removed it also removed a use, or says so.
	deliberate bool
	// inTests is true when a test's helper, and not the source, lost it.
	inTests bool
	// testFiles and sourceFiles still use it.
	testFiles, sourceFiles []string
	// declared is true for a module that a manifest lists; imported holds the edits that first asked for it.
	declared bool
	imported edits
	// local is true for a module that would be one of the project's own.
	local bool
}

func firstGroup(pattern *regexp.Regexp, text string) string {
	if match := pattern.FindStringSubmatch(text); match != nil {
		return cmp.Or(match[1:]...)
	}
	return ""
}

func (c *code) findMissing(e *evidence, text string) missingName {
	if e.category == Assertion {
		return missingName{}
	}
	// An attribute of None is a missing value, not a missing name.
	text = strings.ReplaceAll(text, "'NoneType' object", "None")
	if module := firstGroup(missingModule(), text); module != "" {
		return c.remember(tracedName{module, e.past.window, "module"}, func() missingName { return c.traceModule(module, e.past.window) })
	}
	if name := firstGroup(missingSymbol(), text); name != "" {
		return c.remember(tracedName{name, e.past.window, "symbol"}, func() missingName { return c.traceSymbol(name, e.past.window, false) })
	}
	candidates := []string{firstGroup(wrongArguments(), text)}
	if candidates[0] == "" && e.category == Compile {
		candidates = wordPattern().FindAllString(e.testLine, -1)
	}
	for _, name := range candidates {
		m := c.remember(tracedName{name, e.past.window, "signature"}, func() missingName { return c.traceSymbol(name, e.past.window, true) })
		if m.hasNewSignature {
			return m
		}
	}
	return missingName{}
}

type tracedName struct {
	name   string
	window int
	kind   string
}

// remember traces a name once, for thousands of failures may miss the same one.
func (c *code) remember(key tracedName, trace func() missingName) missingName {
	if _, known := c.traced[key]; !known {
		c.traced[key] = trace()
	}
	return c.traced[key]
}

// eachFileChange visits the changed files, newest first, until visit returns true.
func (c *code) eachFileChange(window int, visit func(age int, ch *change, f *fileChange) bool) {
	for age, ch := range c.changes {
		for _, f := range ch.files {
			if age > window || visit(age, ch, f) {
				return
			}
		}
	}
}

func (c *code) traceSymbol(name string, window int, wantSignature bool) missingName {
	m := missingName{name: name}
	c.eachFileChange(window, func(age int, ch *change, f *fileChange) bool {
		for _, h := range f.hunks {
			if name == "" || !h.matters || !checkout.IsCode(f.name()) || !mentions(h.removed, name) {
				continue
			}
			old, now := namesOf(h.before.declared()), namesOf(h.after.declared())
			at := slices.Index(old, name)
			if at < 0 || slices.Contains(now, name) != wantSignature {
				continue
			}
			m.lost, m.hasNewSignature, m.inTests = edits{{age: age, file: f.name()}}, wantSignature, c.inTests(f.name(), h.newStart)
			if len(now) == len(old) && !wantSignature && !slices.Contains(old, now[at]) {
				m.successor = now[at]
			}
			m.deliberate = isDeliberate(ch, f, name)
			return true
		}
		return false
	})
	if m.lost != nil && !wantSignature {
		m.testFiles, m.sourceFiles = c.usersOf(name, path.Ext(m.lost[0].file))
	}
	return m
}

func mentions(lines []string, name string) bool {
	return slices.ContainsFunc(lines, func(line string) bool {
		return strings.Contains(line, name) && slices.Contains(wordPattern().FindAllString(line, -1), name)
	})
}

var saysRemoval = lazy.Regexp(`(?i)\b(?:remov|delet|drop|renam|retir|replac|mov)\w*`)

func isDeliberate(ch *change, definer *fileChange, name string) bool {
	return saysRemoval().MatchString(ch.subject) && mentions([]string{ch.subject}, name) || slices.ContainsFunc(ch.files, func(f *fileChange) bool {
		return f != definer && slices.ContainsFunc(f.hunks, func(h hunk) bool { return mentions(h.removed, name) && !mentions(h.added, name) })
	})
}

// usersOf returns the files of one language that still call a name. If some
// file still defines it, the text cannot tell which uses are broken.
func (c *code) usersOf(name, extension string) (tests, sources []string) {
	for _, file := range c.all {
		if path.Ext(file) != extension || !strings.Contains(c.project.Read(file), name) {
			continue
		}
		switch calls, defines := c.callsAndDefines(file, name); {
		case defines:
			return nil, nil
		case calls && (checkout.IsTest(file) || c.source(file).testsFrom > 0):
			tests = append(tests, file)
		case calls:
			sources = append(sources, file)
		}
	}
	return tests, sources
}

func (c *code) callsAndDefines(file, name string) (calls, defines bool) {
	s := c.source(file)
	for _, found := range s.tokens() {
		at := slices.Index(found, name)
		calls = calls || at >= 0 && (name[0] < 'a' || at+1 < len(found) && found[at+1] == "(")
	}
	return calls, slices.Contains(namesOf(s.declarations()), name)
}

// countMissingNames tells each failure which test files failed on the same name.
func countMissingNames(all []*evidence) {
	files := map[string]map[string]bool{}
	for _, e := range all {
		if name := e.missing.name; name != "" && !e.inSource {
			if files[name] == nil {
				files[name] = map[string]bool{}
			}
			files[name][cmp.Or(e.site.File, core.ContainerOf(e.key.ID))] = true
		}
	}
	lists := map[string][]string{}
	for _, e := range all {
		if name := e.missing.name; files[name] != nil && lists[name] == nil {
			for _, file := range e.missing.testFiles {
				files[name][file] = true
			}
			lists[name] = slices.Sorted(maps.Keys(files[name]))
		}
		e.missing.testFiles = lists[e.missing.name]
	}
}
