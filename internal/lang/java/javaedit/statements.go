package javaedit

import (
	"slices"
	"strings"
)

// InsertBefore puts lines of code before a statement or a member, and before the comments that lead it.
func (p *Patch) InsertBefore(statement *Node, lines ...string) {
	if !p.has(statement) {
		return
	}
	f, margin := statement.File, statement.margin()
	code := statement.layOut(strings.Join(lines, "\n"), margin)
	if !f.startsLine(statement.Start) {
		p.add(f, change{statement.Start, statement.Start, code + " "})
		return
	}
	at := statement.startOfComments()
	p.add(f, change{at, at, margin + code + "\n"})
}

// startOfComments returns the start of the first of the comment lines straight above a node, or of its own line.
func (n *Node) startOfComments() int {
	f, floor := n.File, n.Parent.Start
	if earlier := n.Preceding(); len(earlier) > 0 {
		floor = earlier[len(earlier)-1].End
	}
	at := f.lineStart(n.Start)
	for at > 0 && f.lineStart(at-1) > floor {
		above := f.lineStart(at - 1)
		line := strings.TrimSpace(f.Text[above:at])
		if open := strings.LastIndex(f.Text[:at], "/*"); strings.HasSuffix(line, "*/") && f.lineStart(max(open, 0)) > floor {
			above = f.lineStart(open)
		} else if !strings.HasPrefix(line, "//") {
			break
		}
		at = above
	}
	return at
}

// InsertAfter puts lines of code after a statement or a member. An empty first line sets them apart.
func (p *Patch) InsertAfter(statement *Node, lines ...string) {
	if !p.has(statement) {
		return
	}
	at := statement.endOfComment()
	p.add(statement.File, change{at, at, statement.layOut("\n"+strings.Join(lines, "\n"), statement.margin())})
}

// endOfComment returns the end of the node's line if no more code follows on it, and otherwise the node's own end.
func (n *Node) endOfComment() int {
	end := n.File.lineEnd(n.End)
	if rest := strings.TrimSpace(n.File.Text[n.End:end]); rest == "" || strings.HasPrefix(rest, "//") {
		return end
	}
	return n.End
}

// Prepend puts lines of code at the start of a block or a class's body.
func (p *Patch) Prepend(block *Node, lines ...string) {
	if first := block.Part(0); first != nil {
		p.InsertBefore(first, lines...)
	} else {
		p.Append(block, lines...)
	}
}

// Append puts lines of code at the end of a block or a class's body.
func (p *Patch) Append(block *Node, lines ...string) {
	if last := block.Part(-1); last != nil || !p.has(block) {
		p.InsertAfter(last, lines...)
		return
	}
	f, margin := block.File, block.margin()
	code := block.layOut(Indent("\n"+strings.Join(lines, "\n")), margin)
	if block.Line == block.EndLine {
		code += "\n" + margin
	}
	at := block.Start + len(strings.TrimRight(f.Text[block.Start:block.End-1], " \t\n"))
	p.add(f, change{at, at, code})
}

// Indent moves code one level in.
func Indent(code string) string {
	lines := strings.Split(code, "\n")
	for i, line := range lines {
		if line != "" {
			lines[i] = "\t" + line
		}
	}
	return strings.Join(lines, "\n")
}

// ReplaceLine puts code in the place of a statement, and of the comment at its end.
func (p *Patch) ReplaceLine(statement *Node, code string) {
	if p.has(statement) {
		p.add(statement.File, change{statement.Start, statement.endOfComment(), statement.layOut(code, statement.margin())})
	}
}

// Remove deletes a statement or a member, with its line and the comment at its end if it has the line to itself.
func (p *Patch) Remove(statement *Node) {
	if p.has(statement) {
		p.add(statement.File, removal(statement))
	}
}

func removal(n *Node) change {
	f := n.File
	if end := n.endOfComment(); f.startsLine(n.Start) && end == f.lineEnd(n.End) {
		return change{f.lineStart(n.Start), min(end+1, len(f.Text)), ""}
	}
	return change{n.Start, n.End, ""}
}

// AddField declares a field after the last of those that lead a class.
func (p *Patch) AddField(class *Node, lines ...string) {
	members := class.Members()
	leading := slices.IndexFunc(members, func(member *Node) bool { return member.Is(methodKinds...) })
	if leading < 0 {
		leading = len(members)
	}
	for _, member := range slices.Backward(members[:leading]) {
		if member.IsField() {
			p.InsertAfter(member, lines...)
			return
		}
	}
	p.Prepend(class.Body(), append(slices.Clone(lines), "")...)
}

// AddMethod declares a method after the last of a class, with a blank line between them.
func (p *Patch) AddMethod(class *Node, lines ...string) {
	for _, member := range slices.Backward(class.Members()) {
		if member.Is(methodKinds...) {
			p.InsertAfter(member, append([]string{""}, lines...)...)
			return
		}
	}
	p.Append(class.Body(), append([]string{""}, lines...)...)
}

// Throws lets a checked exception out of the code at a node. It adds to the throws clause of its method, and of
// the methods in the file that call that one. It reports false where that cannot be done, as in a lambda.
func (p *Patch) Throws(at *Node, exception string) bool {
	methods, canThrow := methodsToThrow(at, simpleName(exception), nil)
	if !canThrow {
		return false
	}
	for _, method := range methods {
		switch clause := method.First("throws"); {
		case clause == nil:
			p.throwsFirst(method, p.Type(method, exception))
		case simpleName(exception) == "Exception":
			p.Replace(clause, "throws Exception")
		default:
			p.Wrap(clause, "", ", "+p.Type(method, exception))
		}
	}
	return true
}

// throwsFirst starts a method's throws clause, or adds to the one that the patch has started.
func (p *Patch) throwsFirst(method *Node, exception string) {
	d, at := p.draft(method.File), method.Child("parameters").End
	for i, c := range d.changes {
		if c.start == at && strings.HasPrefix(c.text, " throws ") {
			if !slices.Contains(strings.Fields(strings.ReplaceAll(c.text, ",", "")), exception) {
				d.changes[i].text += ", " + exception
			}
			return
		}
	}
	p.add(method.File, change{at, at, " throws " + exception})
}

func methodsToThrow(at *Node, exception string, found []*Node) (methods []*Node, canThrow bool) {
	for n := at; n != nil && !n.Is("lambda_expression", "class_body"); n = n.Parent {
		switch {
		case n.Role == "body" && catches(n.Parent, exception):
			return found, true
		case !n.Is(methodKinds...):
		case slices.Contains(found, n) || covers(n.First("throws"), exception):
			return found, true
		default:
			return callersToThrow(n, exception, append(found, n))
		}
	}
	return nil, false
}

func callersToThrow(method *Node, exception string, found []*Node) (methods []*Node, canThrow bool) {
	if method.Parent.Parent.Is("object_creation_expression") || method.Annotation("Override") != nil && method.Framework() != JUnit3 {
		return nil, false
	}
	for _, call := range method.File.Root.Calls(method.Name()) {
		if call.Callee() == method {
			if found, canThrow = methodsToThrow(call, exception, found); !canThrow {
				return nil, false
			}
		}
	}
	return found, true
}

func catches(try *Node, exception string) bool {
	return slices.ContainsFunc(try.Children(), func(clause *Node) bool {
		return clause.Is("catch_clause") && covers(clause.Part(0).First("catch_type"), exception)
	})
}

func covers(types *Node, exception string) bool {
	return slices.ContainsFunc(types.Children(), func(written *Node) bool {
		return slices.Contains([]string{exception, "Exception", "Throwable"}, simpleName(written.Text()))
	})
}
