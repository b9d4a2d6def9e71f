package repairs

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// inMemoryURL ends with the name of the database.
var inMemoryURL = regexp.MustCompile(`jdbc:(?:h2:mem|hsqldb:mem|derby:memory):[\w.-]+`)

// ownDatabase renames an in-memory database that two fixtures share only because they name it alike.
var ownDatabase = repair{"own-database", stateCauses, func(j *job) {
	if j.State != "" && !strings.HasPrefix(j.State, "table ") {
		return
	}
	// The victims' side comes first, as other tests than the proven polluter may use the name too.
	for _, side := range [][]actor{j.victims(), j.polluters()} {
		for _, literal := range fixtureLiterals(side) {
			suffix := "_" + strings.ToLower(literal.Class().Name())
			p, where := j.NewPatch(), literal.Class().Name()
			if inMemoryURL.MatchString(literal.Text()) {
				p.Replace(literal, inMemoryURL.ReplaceAllString(literal.Text(), "${0}"+suffix))
			} else if file := j.resourceNamedBy(literal); file != "" {
				where = path.Base(file)
				p.AppendInResource(j.Project, file, inMemoryURL, suffix)
			}
			j.offer(p, "Give the in-memory database of "+where+" a name of its own")
		}
	}
}}

// fixtureLiterals returns the strings in the test classes that some tests run or call into, those of static initialisers included.
func fixtureLiterals(actors []actor) (literals []*node) {
	var classes []*node
	for _, a := range actors {
		for _, code := range append(a.eachTime(), a.once()...) {
			if class := code.Class(); !slices.Contains(classes, class) {
				classes, literals = append(classes, class), append(literals, class.Find("string_literal")...)
			}
		}
	}
	return literals
}

// resourceNamedBy returns the path of the tests' resource that a string names, or "".
func (j *job) resourceNamedBy(literal *node) string {
	name := strings.TrimPrefix(contentOf(literal), "classpath:")
	if !slices.Contains([]string{".xml", ".properties", ".yml", ".yaml", ".conf"}, path.Ext(name)) {
		return ""
	}
	inPackage := strings.ReplaceAll(literal.File.Package, ".", "/")
	for _, folder := range []string{"src/test/resources/" + inPackage, "src/test/java/" + inPackage, "src/test/resources"} {
		if file := path.Join(folder, name); strings.HasPrefix(file, "src/test/") && j.HasFile(file) {
			return file
		}
	}
	return ""
}
