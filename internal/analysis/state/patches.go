package state

import (
	"slices"
	"strings"

	"neuroflake/internal/analysis/flow"
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
)

// Dynamic languages replace single functions and variables, which a call names as text: "module.function", or an
// entry of a table of settings. Such a call has the use library.Intercepts, and its effect says how long the patch lasts:
//
//	Mocks            from now until it is released
//	None             from when its result is started until it is released
//	RestoresGlobals  until the test ends
//	FixesClock       the same, in place of every clock; it takes no name. With the trait ir.OnCaller, sleeps and time limits use it too
//	Seeds            the same, in place of every draw from the process's own generator; it takes no name

// WorkingFolder is the name of the ir.Setting that relative paths depend on.
const WorkingFolder = "the working folder"

// patch handles a call that replaces what it names, and reports false for one that mocks a whole class.
func (f *frame) patch() (result value, ok bool) {
	name := f.arg(0).constant
	switch effect := f.link.Effect; {
	case effect == library.FixesClock:
		f.wiring.fixesClock, f.wiring.skipsWaits = true, f.wiring.skipsWaits || f.link.Has(ir.OnCaller)
	case effect == library.Seeds:
		f.wiring.seeds = true
	case name == nil || name.kind != ir.Text:
		return value{}, false
	case effect == library.RestoresGlobals:
		f.wiring.addPatched(name.text)
		if member := patchedMember(name.text); f.intercepted[member] { // It hides one that another test has left.
			f.release(value{place: f.interception(member)})
		}
	default:
		f.wiring.addPatched(name.text)
		patch := value{place: f.interception(patchedMember(name.text)), constant: name}
		if effect == library.Mocks {
			for i := range f.reads { // What the test has made so far is taken to run under its own patch, as a closure does.
				if r := &f.reads[i]; r.place == patch.place && r.reach != isAsserted {
					r.Strength = 0
				}
			}
			f.startPatch(patch)
		}
		return patch, true
	}
	return value{origins: f.asDouble(), traits: isMock}, true
}

func (f *frame) startPatch(patch value) {
	f.write(write{Access: f.access(patch.place, variable), chosen: true})
}

// patchedMember returns the last two parts of a dotted name: a member, and the class or module that has it.
func patchedMember(name string) string {
	holder := name[:max(strings.LastIndexByte(name, '.'), 0)]
	return name[strings.LastIndexByte(holder, '.')+1:]
}

// readPatch returns the origins that a call has because some test patches the member, where it is declared or where it was imported.
func (f *frame) readPatch(holder string) origins {
	name := ir.SimpleName(f.name())
	if !f.patched[name] {
		return origins{}
	}
	caller := f.method.Class
	for caller.Outer != nil {
		caller = caller.Outer
	}
	for _, member := range []string{holder + "." + name, caller.Name + "." + name} {
		if f.intercepted[member] {
			return f.read(f.interception(member), variable)
		}
	}
	return origins{}
}

func (w *Wiring) addPatched(name string) {
	if name = ir.SimpleName(name); len(w.patched) < maxWired && !slices.Contains(w.patched, name) {
		w.patched = append(slices.Clip(w.patched), name)
	}
}

// cutsOff reports whether the test has replaced one of the calls on the way to a site.
func (w *Wiring) cutsOff(site *flow.Site) bool {
	if len(w.patched) == 0 && !w.fixesClock && !w.seeds {
		return false
	}
	for at := site; at != nil; at = at.Inner() {
		op, link := at.Op(), at.Link()
		switch {
		case op.Kind != ir.Call && op.Kind != ir.New:
		case w.skipsWaits && (link.Effect == library.Sleeps || link.Effect == library.WaitsBounded):
			return true
		case (link.Effect == library.ReadsClock || link.Effect == library.Measures) && w.fixesClock, link.Effect == library.Randomizes && w.seeds && op.Kind == ir.Call,
			slices.Contains(w.patched, ir.SimpleName(at.Method().NameOf(op))), slices.Contains(w.patched, link.Owner), w.patchesAlias(at):
			return true
		}
	}
	return false
}

// patchesAlias reports whether the test has replaced a function under another name that the calling file imports it by.
func (w *Wiring) patchesAlias(call *flow.Site) bool {
	name, imports := ir.SimpleName(call.Method().NameOf(call.Op())), call.File().Imports
	return call.Inner() == nil && call.Link().Effect != library.None && slices.ContainsFunc(w.patched, func(alias string) bool {
		rest, ok := strings.CutSuffix(imports.Of(alias), name)
		return ok && strings.HasSuffix(rest, `".`)
	})
}

// shields reports whether the test has a copy of its own of what is accessed, or never gets there.
func (w *Wiring) shields(a *Access) bool {
	if len(w.patched) == 0 || a.root.kind == mockRoot {
		return false
	}
	has := func(name string) bool { return slices.Contains(w.patched, name) }
	switch s := a.State(); {
	case w.cutsOff(a.At):
		return true
	case s.IsFile():
		return has(WorkingFolder) && isRelative(string(s.key))
	case s.IsSetting():
		return has(s.root.name) || has(string(s.key))
	default:
		return s.part != nil && has(s.part.Name) || s.root.field != nil && (has(s.root.field.Name) || s.root.field.Class.Is(ir.Namespace) && has(s.root.field.Class.Name))
	}
}

func isRelative(path string) bool { return path != "" && !strings.ContainsAny(path[:1], "/$~") }

// readFolder returns the origins that a path has because some test changes the working folder.
func (f *frame) readFolder(path string) origins {
	if !f.changesFolder || !isRelative(path) {
		return origins{}
	}
	return f.read(place{root: f.root(root{kind: settingRoot, name: WorkingFolder})}, variable)
}

// surveyPatch notes the members that tests patch, and whether any code changes the working folder.
func (a *Analysis) surveyPatch(method *ir.Method, call *ir.Op) {
	switch link := method.Link(call); {
	case call.NumOperands == 0:
	case link.Use == library.Intercepts && link.Effect != library.RestoresGlobals:
		if name := literalOf(method, method.Source(method.Args(call)[0])); name != nil && name.kind == ir.Text {
			a.intercepted[patchedMember(name.text)], a.patched[ir.SimpleName(name.text)] = true, true
		}
	case useOf(link) == library.Configures:
		settings := method.Class.File.Dialect.Settings(method, call)
		a.changesFolder = a.changesFolder || len(settings) == 1 && settings[0].Name == WorkingFolder
	}
}
