package kotlin

import (
	"slices"
	"strings"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/lang"
	"neuroflake/internal/lang/kotlin/kotlinsyntax"
)

var (
	forCompiler = lang.NameSet("Suppress SuppressLint SuppressWarnings OptIn Deprecated Throws Volatile JvmStatic JvmField JvmOverloads JvmName JsName")
	// jUnitNames gives what kotlin.test's annotations are aliases of. TestNG has others of the same names.
	jUnitNames = map[string]string{"BeforeTest": "BeforeEach", "AfterTest": "AfterEach"}
	// mockAnnotations are MockK's.
	mockAnnotations = lang.NameSet("MockK RelaxedMockK MockkBean")

	modifierKeywords = map[string]ir.Modifiers{"private": ir.Private, "abstract": ir.Abstract, "sealed": ir.Abstract, "annotation": ir.AnnotationType | ir.Abstract}
)

// maxWords is more than the arguments that configure a test have, and leaves out tables of data.
const maxWords = 32

func (u *unit) declaration(n, name *node) ir.Declaration {
	d := u.Declaration(u.name(name), n, name, 0)
	for modifier := range n.First("modifiers").Parts {
		d.Modifiers |= modifierKeywords[u.tree.Text(modifier)]
	}
	if !d.Is(ir.Private) {
		d.Modifiers |= ir.Public
	}
	for part := range n.Parts {
		if !part.Is(kotlinsyntax.Annotation) {
			break
		}
		switch a := u.annotation(part); {
		case a.Name == "Synchronized":
			d.Modifiers |= ir.Synchronized
		case !forCompiler[a.Name]:
			d.Annotations = append(d.Annotations, a)
		}
	}
	return d
}

func (u *unit) hasModifier(n *node, keyword string) bool {
	for modifier := range n.First("modifiers").Parts {
		if u.tree.Text(modifier) == keyword {
			return true
		}
	}
	return false
}

// splitAnnotation returns an annotation's name, without a target such as "get:", and the tokens of its arguments.
func (u *unit) splitAnnotation(n *node) (name string, arguments []node) {
	for i := range n.Children {
		switch token := &n.Children[i]; token.Kind {
		case "@", ":", "[":
			name = ""
		case "(", "]":
			return name, n.Children[i:]
		default:
			name += u.name(token)
		}
	}
	return name, nil
}

func (u *unit) annotation(n *node) ir.Annotation {
	name, arguments := u.splitAnnotation(n)
	name = u.original(name)
	if inJUnit, ok := jUnitNames[strings.TrimPrefix(name, "kotlin.test.")]; ok && !strings.HasPrefix(u.imports[name], "org.testng") && !slices.Contains(u.File.Wildcards, "org.testng.annotations") {
		name = inJUnit
	}
	a := ir.Annotation{Name: u.Keep(name)}
	for i := range arguments {
		switch text := u.tree.Text(&arguments[i]); {
		case text == "class" && i > 1:
			a.Argument = u.Keep(u.name(&arguments[i-2]))
		case arguments[i].Named && len(a.Words) < maxWords:
			a.Words = append(a.Words, u.Keep(text))
		}
	}
	if at := slices.Index(a.Words, "enabled"); at >= 0 {
		a.Disabled = at+1 < len(a.Words) && a.Words[at+1] == ir.False
	}
	a.DataGiven = slices.Contains(a.Words, "dataProvider")
	return a
}

// jvmName returns the name that @JvmName gives a function or a file, or else the given one.
func (u *unit) jvmName(n *node, otherwise string) string {
	for part := range n.Parts {
		if !part.Is(kotlinsyntax.Annotation) {
			break
		}
		if name, arguments := u.splitAnnotation(part); name == "JvmName" && len(arguments) > 2 {
			return strings.Trim(u.tree.Text(&arguments[len(arguments)-2]), `"`)
		}
	}
	return otherwise
}

func annotationNamed(d *ir.Declaration, name string) *ir.Annotation {
	for i := range d.Annotations {
		if ir.SimpleName(d.Annotations[i].Name) == name {
			return &d.Annotations[i]
		}
	}
	return nil
}
