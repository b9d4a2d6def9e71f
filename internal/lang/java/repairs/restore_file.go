package repairs

import (
	"path"
	"slices"
	"strings"

	"neuroflake/internal/lang/java/javaedit"
)

// restoreFile deletes a file that a polluter leaves behind, or puts back the content of one that it changes.
var restoreFile = repair{"restore-file", stateCauses, func(j *job) {
	for _, made := range j.filesOfPolluters() {
		name := path.Base(textOf(made.Argument(-1)))
		noun := upperCamel(name)
		at := placement{homesOf(j.polluters()), afterEach}
		deletion := func(p *javaedit.Patch, c *chore) bool {
			file, isPortable := p.Port(made, c.class)
			if c.throws = !made.IsNew("File"); c.throws {
				c.do(p.Type(c.class, "java.nio.file.Files") + ".deleteIfExists(" + file + ");")
			} else {
				c.do(file + ".delete();")
			}
			return isPortable && j.isLitter(made)
		}
		j.offerChores(at, "delete"+noun, "Delete "+name, deletion)
		if len(at.classes) == 1 && j.State != "" {
			j.offerChores(at, "restore"+noun, "Restore "+name, func(p *javaedit.Patch, c *chore) bool { return j.restoreContent(p, c, made, noun) })
		}
		// A file that is there already fails the first run, before any teardown.
		j.offerChores(placement{homesOf(j.victims()), beforeEach}, "delete"+noun, "Delete "+name, deletion)
	}
}}

// filesOfPolluters returns where they name the state's file. Where the state is unknown, any file that they name may be it.
func (j *job) filesOfPolluters() (found []*node) {
	file, isFile := strings.CutPrefix(j.State, "file ")
	for _, a := range j.polluters() {
		for _, code := range a.eachTime() {
			for _, made := range code.Find("object_creation_expression", "method_invocation") {
				name := path.Base(textOf(made.Argument(-1)))
				isIt := isFile && name == path.Base(file) || j.State == "" && path.Ext(name) != "" && name != "."
				if (makesPath(made) || made.IsCall("resolve")) && isIt && !slices.ContainsFunc(found, func(other *node) bool { return other.Text() == made.Text() }) {
					found = append(found, made)
				}
			}
		}
	}
	return found
}

// isLitter reports whether a file is the tests' own making, so that a patch may delete it.
func (j *job) isLitter(made *node) bool {
	if file, isFile := strings.CutPrefix(j.State, "file "); isFile {
		return !j.isResource(file)
	}
	return slices.ContainsFunc(made.Parent.Uses(), func(use *node) bool {
		return use.Parent.IsCall("exists") && use.Parent.Parent.Parent.IsCall("assertFalse")
	})
}

// isResource reports whether a path of the module is among its sources, or the build's copy of one.
func (j *job) isResource(file string) bool {
	_, inner, isCopied := strings.Cut(file, "classes/")
	if !isCopied {
		_, inner, isCopied = strings.Cut(file, "resources/test/")
	}
	return strings.Contains("/"+file, "/src/") || isCopied && (j.HasFile("src/test/resources/"+inner) || j.HasFile("src/main/resources/"+inner))
}

func (j *job) restoreContent(p *javaedit.Patch, c *chore, made *node, noun string) bool {
	file, isPortable := p.Port(made, c.class)
	class, read, write := "java.nio.file.Files", ".readAllBytes(", ".write("
	switch {
	case made.IsNew("File") && j.Level() >= 7:
		file += ".toPath()"
	case made.IsNew("File"):
		class, read, write = "org.apache.commons.io.FileUtils", ".readFileToByteArray(", ".writeByteArrayToFile("
		isPortable = isPortable && j.Has("org.apache.commons.io", "commons-io")
	}
	files, content := p.Type(c.class, class), p.Fresh(c.class, "original"+noun)
	p.AddField(c.class, "private byte[] "+content+";")
	addChore(p, &chore{class: c.class, when: beforeEach, name: "save" + noun, throws: true, lines: []string{content + " = " + files + read + file + ");"}})
	c.throws = true
	c.do(files + write + file + ", " + content + ");")
	return isPortable
}
