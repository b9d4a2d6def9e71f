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
