package repairs

import (
	"slices"

	"neuroflake/internal/core"
)

// fileTimes gives a test's files distinct times in the order of their writing, which a file system may round to the same.
var fileTimes = repair{"file-times", []core.Cause{core.Clock, core.Timing}, func(j *job) {
	p := j.NewPatch()
	for _, f := range j.failures() {
		reached := reachedFrom(f.method, 3, func(*node) bool { return true })
		comparesTimes := slices.ContainsFunc(reached, func(method *node) bool {
			return !method.File.IsTest() && (wordIndex(method.Text(), "lastModified") >= 0 || wordIndex(method.Text(), "getLastModifiedTime") >= 0)
		})
		files := writtenFiles(f.method)
		if !comparesTimes || len(files) < 2 || len(f.method.Calls("setLastModified", "setLastModifiedTime")) > 0 {
			continue
		}
		var settings []string
		for i, file := range files {
			name := file.variable.Name() + either(typeIs(file.variable, "Path"), ".toFile()", "")
			// Recent, as the code may also compare them with the present, and further apart than FAT's two seconds.
			settings = append(settings, assertTrueAt(p, file.statement, name+".setLastModified(System.currentTimeMillis() - "+j.grouped(int64(len(files)-i)*10_000)+")")+";")
		}
		p.InsertAfter(files[len(files)-1].statement, settings...)
	}
	j.offer(p, "Give the files distinct modification times")
}}

type writtenFile struct{ variable, statement *node }

func writtenFiles(test *node) []writtenFile {
	var files []writtenFile
	for _, write := range test.Calls("write", "writeString", "createFile", "createTempFile", "createNewFile", "newFile", "touch", "writeStringToFile") {
		statement := write.Statement()
		for _, variable := range []*node{statement.First("variable_declarator"), write.Argument(0).Variable(), write.Receiver().Variable()} {
			if typeIs(variable, "File", "Path") && statement.Parent == test.Body() {
				files = append(slices.DeleteFunc(files, func(known writtenFile) bool { return known.variable == variable }), writtenFile{variable, statement})
				break
			}
		}
	}
	return files
}
