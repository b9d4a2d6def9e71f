package javaedit

import "strings"

// ReplaceRange puts code in the place of some neighbouring statements.
func (p *Patch) ReplaceRange(first, last *Node, code string) {
	if p.has(first) && p.has(last) {
		p.add(first.File, change{first.Start, last.End, first.layOut(code, first.margin())})
	}
}

// CodeBetween is Code for what follows a statement up to the end of a later one, with its comments, and without some statements.
func CodeBetween(before, last *Node, dropped []*Node) string {
	var text strings.Builder
	done := before.End
	for _, statement := range dropped {
		if gap := removal(statement); gap.start >= done && gap.end <= last.End {
			text.WriteString(before.File.Text[done:gap.start])
			done = gap.end
		}
	}
	text.WriteString(before.File.Text[done:last.End])
	return strings.TrimLeft(strings.ReplaceAll(text.String(), "\n"+before.margin(), "\n"), " \n")
}

// RemoveKeyword deletes a modifier, with the spaces after it.
func (p *Patch) RemoveKeyword(keyword *Node) {
	if p.has(keyword) {
		text := keyword.File.Text
		p.add(keyword.File, change{keyword.Start, len(text) - len(strings.TrimLeft(text[keyword.End:], " \t")), ""})
	}
}
