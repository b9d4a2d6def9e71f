package lang

import (
	"strings"
	"unicode"

	"neuroflake/internal/lang/syntax"
)

const toolName = "neuroflake"

// Comment is a comment that mentions neuroflake.
type Comment struct {
	Text          string // With its marks.
	Line, EndLine int
	// Directive is nil unless a line of the comment begins with "neuroflake:". Prose can so mention one.
	Directive *Directive
}

// Directive is an instruction of the form "neuroflake:VERB REASON".
type Directive struct {
	Verb, Reason string
	// CodeLine is the comment's own line if code precedes it there, or else the next line with code, or else 0.
	CodeLine int
}

// CommentMarks says how a language writes comments.
type CommentMarks struct {
	// Leading holds the characters that may begin a comment's line.
	Leading string
	// Closing ends a block comment. It is empty if the language has none.
	Closing string
}

// Comments returns the comments of a tree that mention neuroflake. They keep nothing of the tree alive.
func Comments(tree *syntax.File, marks CommentMarks) []Comment {
	var comments []Comment
	var starts []int32
	for i := range tree.Comments {
		node := &tree.Comments[i]
		if !strings.Contains(tree.Text(node), toolName) {
			continue
		}
		text := strings.Clone(tree.Text(node))
		comments = append(comments, Comment{text, int(node.Line), int(node.EndLine), parseDirective(text, marks)})
		starts = append(starts, node.Start)
	}
	if len(comments) > 0 {
		findCodeLines(tree, comments, starts)
	}
	return comments
}

func parseDirective(comment string, marks CommentMarks) *Directive {
	for line := range strings.Lines(strings.TrimSuffix(comment, marks.Closing)) {
		rest, found := strings.CutPrefix(strings.TrimLeftFunc(line, isSpaceOr(marks.Leading)), toolName+":")
		if !found {
			continue
		}
		rest = strings.TrimFunc(rest, isSpaceOr(""))
		reason := strings.TrimLeftFunc(rest, func(r rune) bool { return unicode.IsLetter(r) || r == '-' })
		verb := strings.TrimRight(rest[:len(rest)-len(reason)], "-")
		return &Directive{Verb: verb, Reason: strings.TrimFunc(reason, isSpaceOr(":-–—*"))}
	}
	return nil
}

// isSpaceOr also takes the no-break and invisible spaces that come along when text is pasted from a page or a chat.
func isSpaceOr(marks string) func(rune) bool {
	return func(r rune) bool {
		return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) || strings.ContainsRune(marks, r)
	}
}

// findCodeLines walks the tokens and the comments side by side, both being in source order.
func findCodeLines(tree *syntax.File, comments []Comment, starts []int32) {
	next, lastCodeLine := 0, 0
	placeUpTo := func(offset int32, followingLine int) {
		for ; next < len(comments) && starts[next] < offset; next++ {
			switch comment := &comments[next]; {
			case comment.Directive == nil:
			case comment.Line == lastCodeLine:
				comment.Directive.CodeLine = lastCodeLine
			default:
				comment.Directive.CodeLine = followingLine
			}
		}
	}
	for token := range tree.Leaves(tree.Root) {
		placeUpTo(token.Start, int(token.Line))
		lastCodeLine = int(token.EndLine)
	}
	placeUpTo(int32(len(tree.Source)), 0)
}
