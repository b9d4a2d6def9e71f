package repairs

import (
	"path"
	"slices"
	"strings"

	"neuroflake/internal/lang/java/javaedit"
)

// temporaryFolder moves a file that tests make at a fixed path into a folder that the framework makes for each test.
var temporaryFolder = repair{"temporary-folder", stateCauses, func(j *job) {
	p, file := j.NewPatch(), strings.TrimPrefix(j.State, "file ")
	folders := map[*node]string{}
	var setUps []*chore
	for _, made := range j.fixedPaths() {
		class := made.Class()
		if folders[class] == "" {
			folders[class] = j.addTemporaryFolder(p, class)
		}
		if folders[class] == "" || made.Method() == nil && !lateField(p, made) || made.Method().HasModifier("static") {
			return
		}
		// Its parent folders are not there.
		name, folder := `"`+path.Base(textOf(made.Argument(0)))+`"`, folders[class]
		code := "new " + p.Type(made, "java.io.File") + "(" + folder + ", " + name + ")"
		if !made.IsNew("File") {
			code += ".toPath()"
		}
		if made.Method() != nil {
			p.Replace(made, code)
			continue
		}
		at := slices.IndexFunc(setUps, func(c *chore) bool { return c.class == class })
		if at < 0 {
			at, setUps = len(setUps), append(setUps, &chore{class: class, when: beforeEach, name: "placeFiles"})
		}
		setUps[at].do(made.Parent.Name() + " = " + code + ";")
	}
	for _, setUp := range setUps {
		addChore(p, setUp)
	}
	j.offer(p, "Keep "+path.Base(file)+" in a temporary folder")
}}

// fixedPaths returns where the tests name, in one piece, the state's file or a folder around it.
func (j *job) fixedPaths() (found []*node) {
	file, isFile := strings.CutPrefix(j.State, "file ")
	for _, a := range slices.Concat(j.polluters(), j.victims()) {
		for _, code := range append(a.eachTime(), a.once()...) {
			for _, made := range code.Find("object_creation_expression", "method_invocation") {
				named := path.Clean(textOf(made.Argument(0)))
				isFixed := len(made.Arguments()) == 1 && isConstant(made.Argument(0)) && strings.Contains("/"+file+"/", "/"+strings.TrimPrefix(named, "/")+"/")
				if isFile && !j.isResource(file) && makesPath(made) && isFixed && !slices.Contains(found, made) {
					found = append(found, made)
				}
			}
		}
	}
	return found
}

func makesPath(n *node) bool {
	return n.IsNew("File") || isStaticCall(n, "Paths", "get") || isStaticCall(n, "Path", "of")
}

// addTemporaryFolder returns the code of the folder's File, or "" if the framework has none to give.
func (j *job) addTemporaryFolder(p *javaedit.Patch, class *node) string {
	for _, field := range class.Fields() {
		switch {
		case field.HasModifier("static") || !field.IsVisibleIn(class):
		case typeIs(field, "TemporaryFolder"):
			return field.Name() + ".getRoot()"
		case field.Annotation("TempDir") != nil:
			return field.Name() + map[bool]string{true: ".toFile()"}[typeIs(field, "Path")]
		}
	}
	name := p.Fresh(class, "temporaryFolder")
	switch class.Framework() {
	case javaedit.JUnit5:
		p.AddField(class, "@"+p.Type(class, "org.junit.jupiter.api.io.TempDir"), p.Type(class, "java.io.File")+" "+name+";")
		return name
	case javaedit.JUnit4:
		rule := p.Type(class, "org.junit.rules.TemporaryFolder")
		p.AddField(class, "@"+p.Type(class, "org.junit.Rule"), "public final "+rule+" "+name+" = new "+rule+"();")
		return name + ".getRoot()"
	}
	return ""
}

// lateField takes the value from a field's declaration, since the folder is only there once the set-up runs.
func lateField(p *javaedit.Patch, value *node) bool {
	field := value.Parent
	if !field.IsField() || len(field.Declaration().Find("variable_declarator")) > 1 {
		return false
	}
	access := map[bool]string{true: "private "}[field.HasModifier("private")]
	p.Replace(field.Declaration(), access+field.Type()+" "+field.Name()+";")
	return true
}
