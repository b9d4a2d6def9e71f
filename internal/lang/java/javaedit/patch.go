package javaedit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"neuroflake/internal/core"
	"neuroflake/internal/lang/java/javasyntax"
)

// Patch collects changes to a project's files. Making the same change twice makes it once.
//
// Code is given without indentation of its own, with a tab for each level within it and braces at the ends of
// lines. It gets the indentation, the braces, the line ends and the encoding of the place where it goes.
type Patch struct {
	drafts      []*draft
	inResources []core.Edit
	err         error
}

type draft struct {
	file    *File
	changes []change
	imports []imported
	names   map[*Node][]string // The fresh names given out in each method or class.
}

// change replaces a part of a file's Text.
type change struct {
	start, end int
	text       string
}

// NewPatch returns a patch that changes nothing yet.
func (*Project) NewPatch() *Patch { return &Patch{} }

func (p *Patch) draft(f *File) *draft {
	for _, d := range p.drafts {
		if d.file == f {
			return d
		}
	}
	d := &draft{file: f, names: map[*Node][]string{}}
	p.drafts = append(p.drafts, d)
	return d
}

func (p *Patch) add(f *File, c change) {
	if d := p.draft(f); !slices.Contains(d.changes, c) {
		d.changes = append(d.changes, c)
	}
}

// has reports whether a node is there to be edited. A missing one spoils the patch.
func (p *Patch) has(n *Node) bool {
	if n == nil {
		p.err = errors.New("the code to change was not found")
	}
	return n != nil
}

// IsEmpty reports whether the patch changes nothing.
func (p *Patch) IsEmpty() bool {
	return !slices.ContainsFunc(p.drafts, func(d *draft) bool { return len(d.changes) > 0 })
}

// Touches reports whether the patch changes anything within a node.
func (p *Patch) Touches(n *Node) bool {
	return n != nil && slices.ContainsFunc(p.draft(n.File).changes, func(c change) bool { return c.start < n.End && c.end > n.Start })
}

// InProduction reports whether the patch changes a file that is not the tests' own.
func (p *Patch) InProduction() bool {
	return slices.ContainsFunc(p.drafts, func(d *draft) bool { return len(d.changes) > 0 && !d.file.IsTest() })
}

// Replace puts code in a node's place.
func (p *Patch) Replace(n *Node, code string) {
	if p.has(n) {
		p.add(n.File, change{n.Start, n.End, n.layOut(code, n.margin())})
	}
}

// Wrap puts code straight before and after a node, which other changes may still edit within.
func (p *Patch) Wrap(n *Node, before, after string) {
	if !p.has(n) {
		return
	}
	if before != "" {
		p.add(n.File, change{n.Start, n.Start, n.layOut(before, n.margin())})
	}
	if after != "" {
		p.add(n.File, change{n.End, n.End, n.layOut(after, n.margin())})
	}
}

// AddArgument gives a call or a construction one more argument at an index, or with -1 at the end.
func (p *Patch) AddArgument(call *Node, index int, code string) {
	switch list := call.Child("arguments"); {
	case !p.has(list):
	case len(list.Parts) == 0:
		p.Replace(list, "("+code+")")
	case index < 0 || index >= len(list.Parts):
		p.Wrap(list.Part(-1), "", ", "+code)
	default:
		p.Wrap(list.Part(index), code+", ", "")
	}
}

// Fresh returns a name for a new variable or method at a node: the wanted one, or that with a number.
func (p *Patch) Fresh(at *Node, wanted string) string {
	scope := cmp.Or(at.Method(), at.Class())
	if !p.has(scope) {
		return wanted
	}
	d := p.draft(at.File)
	taken := slices.Concat(d.names[scope], d.names[at.Class()])
	for _, name := range scope.Find("identifier") {
		if scope != at.Method() || !name.Parent.Is("method_invocation") || name.Role != "name" {
			taken = append(taken, name.Text())
		}
	}
	name := wanted
	for number := 2; slices.Contains(taken, name) || at.Class().Field(name) != nil || scope.Methods(name) != nil; number++ {
		name = wanted + strconv.Itoa(number)
	}
	d.names[scope] = append(d.names[scope], name)
	return name
}

// Edits returns the patch with its imports put right. It fails when changes overlap, or their result does not parse.
func (p *Patch) Edits() ([]core.Edit, error) {
	if p.err != nil {
		return nil, p.err
	}
	edits := slices.Clone(p.inResources)
	for _, d := range p.drafts {
		changes, err := d.finish()
		if err != nil {
			return nil, err
		}
		for _, c := range changes {
			edits = append(edits, d.file.savedEdit(c))
		}
	}
	return edits, nil
}

func (d *draft) finish() ([]change, error) {
	if len(d.changes) == 0 {
		return nil, nil
	}
	edited, err := d.file.with(d.changes)
	if err != nil {
		return nil, err
	}
	changes := append(d.importChanges(string(edited)), d.changes...)
	if edited, err = d.file.with(changes); err != nil {
		return nil, err
	}
	tree, err := javasyntax.Parse(edited)
	if err != nil {
		return nil, err
	}
	defer tree.Release()
	if tree.ErrorLine > 0 && !d.file.broken {
		return nil, fmt.Errorf("%s: the patch leaves a syntax error on line %d", d.file.Path, tree.ErrorLine)
	}
	return joined(changes), nil
}

func (f *File) with(changes []change) ([]byte, error) {
	var edits []core.Edit
	for _, c := range changes {
		edits = append(edits, core.Edit{File: f.Path, Start: c.start, End: c.end, Text: c.text})
	}
	return core.ApplyEdits(f.Path, []byte(f.Text), edits)
}

// joined sorts changes, and makes one of those that touch, so that their order cannot be lost.
func joined(changes []change) []change {
	slices.SortStableFunc(changes, func(a, b change) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	var result []change
	for _, c := range changes {
		if last := len(result) - 1; last >= 0 && result[last].end == c.start {
			result[last].end, result[last].text = c.end, result[last].text+c.text
		} else {
			result = append(result, c)
		}
	}
	return result
}

// layOut indents all lines of some code but the first, in the style of the code around the node.
func (n *Node) layOut(code, margin string) string {
	if !strings.Contains(code, "\n") {
		return code
	}
	unit, ownLineBraces := n.style()
	lines := strings.Split(code, "\n")
	for i, line := range lines {
		text := strings.TrimLeft(line, "\t")
		indent := margin + strings.Repeat(unit, len(line)-len(text))
		if ownLineBraces {
			text = withOwnLineBraces(text, indent)
		}
		if lines[i] = text; i > 0 && text != "" {
			lines[i] = indent + text
		}
	}
	return strings.Join(lines, "\n")
}

func withOwnLineBraces(line, indent string) string {
	if rest, continues := strings.CutPrefix(line, "} "); continues && strings.HasSuffix(rest, " {") {
		line = "}\n" + indent + rest
	}
	if head, opens := strings.CutSuffix(line, " {"); opens && !strings.HasSuffix(head, "->") {
		line = head + "\n" + indent + "{"
	}
	return line
}

// style returns one level of indentation, and whether braces stand on their own lines, from the nearest method with a body.
func (n *Node) style() (unit string, ownLineBraces bool) {
	f := n.File
	for _, method := range append([]*Node{n.Method()}, f.Root.Find(methodKinds...)...) {
		if first := method.Body().Part(0); first != nil && f.startsLine(first.Start) {
			if unit, isDeeper := strings.CutPrefix(f.indentAt(first.Start), f.indentAt(method.Start)); isDeeper && unit != "" {
				return unit, f.startsLine(method.Body().Start)
			}
		}
	}
	return "    ", false
}
