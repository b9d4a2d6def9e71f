package ciformat

import (
	"bytes"
	"unicode/utf16"
	"unicode/utf8"

	"neuroflake/internal/core"
)

// Fix is a change that mends a finding. Only SARIF can carry it.
type Fix struct {
	Description string
	Files       []FileFix
}

// FileFix is the edits to one file, which do not overlap, with its content before them.
type FileFix struct {
	File    string
	Content []byte
	Edits   []core.Edit
}

func sarifFix(fix *Fix) object {
	var changes []object
	for _, file := range fix.Files {
		var replacements []object
		for _, edit := range file.Edits {
			replacements = append(replacements, sarifReplacement(file.Content, edit))
		}
		changes = append(changes, object{"artifactLocation": sarifArtifact(file.File), "replacements": replacements})
	}
	return object{"description": sarifText(fix.Description), "artifactChanges": changes}
}

// sarifReplacement speaks of bytes where a reader would have to guess the file's encoding.
func sarifReplacement(content []byte, edit core.Edit) object {
	if !utf8.Valid(content) {
		return object{"deletedRegion": object{"byteOffset": edit.Start, "byteLength": edit.End - edit.Start}, "insertedContent": object{"binary": []byte(edit.Text)}}
	}
	region := object{}
	region["startLine"], region["startColumn"] = sarifPosition(content[:edit.Start])
	region["endLine"], region["endColumn"] = sarifPosition(content[:edit.End])
	return object{"deletedRegion": region, "insertedContent": object{"text": edit.Text}}
}

// sarifPosition returns the place after some text. Columns count UTF-16 units.
func sarifPosition(before []byte) (line, column int) {
	last := before[bytes.LastIndexByte(before, '\n')+1:]
	return bytes.Count(before, []byte("\n")) + 1, len(utf16.Encode(bytes.Runes(last))) + 1
}
