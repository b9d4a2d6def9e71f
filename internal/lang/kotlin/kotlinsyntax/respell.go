package kotlinsyntax

import (
	"strings"

	"neuroflake/internal/lang"
)

var (
	// openEnded holds the keywords that cannot end an expression.
	openEnded = lang.NameSet("as is in if else when for while do try catch finally throw val var fun class interface object typealias by import package")
	// modifierOrName holds the modifiers that are common as names too, and beginsDeclaration what may follow a modifier.
	modifierOrName    = lang.NameSet("actual expect value data open inner annotation operator final external sealed inline infix const")
	beginsDeclaration = lang.NameSet(`class interface object fun val var typealias constructor companion get set enum abstract override private protected internal public
		suspend lateinit tailrec vararg actual expect value data open inner annotation operator final external sealed inline infix const`)
	// keptAsWritten holds the keywords that begin like else and in, which the grammar looks for by their first letters.
	keptAsWritten   = lang.NameSet("else enum expect external in init inner internal inline infix interface")
	continuesLine   = lang.NameSet("as where by")
	beginsStatement = lang.NameSet("( [ + - in ! :: ..")
	assignments     = lang.NameSet("= += -= *= /= %=")
)

// scope is what is known about the code within one pair of brackets.
type scope struct {
	opener string
	// isCondition is set for the brackets after if, while, for and when, which end no expression.
	isCondition bool
	// header is the index of the token after which a class's header began, or 0 outside one.
	header int
	// calledInChain is set once the current statement has selected a member of a call's result.
	calledInChain bool
	declares      bool
}

// respeller rewrites, in place, the forms that the grammar rejects or misreads.
type respeller struct {
	tokens []token
	text   []byte
	scopes []scope
	// ended says that the tokens so far end in a complete expression.
	ended bool
	// skipTo is the index of the first token that has not been blanked.
	skipTo int
}

func respell(tokens []token, text []byte) {
	matchBrackets(tokens)
	r := respeller{tokens: tokens, text: text, scopes: []scope{{opener: "{"}}}
	for i := range tokens {
		if i < r.skipTo {
			continue
		}
		if tokens[i].lineBreak > 0 && i > 0 {
			r.lineBreak(i)
		}
		switch tokens[i].kind {
		case word:
			r.word(i)
		case mark:
			r.mark(i)
		default:
			r.ended = true
		}
	}
}

func (r *respeller) scope() *scope { return &r.scopes[len(r.scopes)-1] }

func (r *respeller) textAt(i int) string {
	if i < 0 || i >= len(r.tokens) {
		return ""
	}
	return r.tokens[i].text
}

func (r *respeller) startsLine(i int) bool { return i >= len(r.tokens) || r.tokens[i].lineBreak > 0 }

// write puts text in the place of the tokens from first to last, and blanks the rest of it.
func (r *respeller) write(first, last int, text string) {
	place := r.text[r.tokens[first].start:r.tokens[last].end]
	for i := copy(place, text); i < len(place); i++ {
		place[i] = ' '
	}
	r.skipTo = last + 1
}

func (r *respeller) joinLines(i int) {
	for at := r.tokens[i].lineBreak; at > 0 && at < r.tokens[i].start; at++ {
		r.text[at] = ' '
	}
}

// lineBreak says outright what a line break means, where the grammar would follow JavaScript.
func (r *respeller) lineBreak(i int) {
	switch next := r.textAt(i); {
	case r.scope().opener != "{", continuesLine[next] && r.textAt(i+1) != "(" && r.textAt(i+1) != "{", (next == "catch" || next == "finally") && r.followsTry(i):
		r.joinLines(i)
	case r.ended && beginsStatement[next] && r.scope().header == 0:
		r.text[r.tokens[i].lineBreak] = ';'
		r.ended = false
	case r.ended:
		r.ended = next == "{" // A name on a new line is no infix function.
	}
}

func (r *respeller) word(i int) {
	name, before, after, s := r.textAt(i), r.textAt(i-1), r.textAt(i+1), r.scope()
	wasEnded := r.ended
	r.ended = !wasEnded && !openEnded[name]
	switch {
	case before == "@" || before == "::" && name == "class":
		r.ended = true
	case before == "." || before == "?." || before == "::":
		r.ended = true
		r.disguise(i)
	case name == "fun" && after == "interface":
		r.write(i, i, "")
	case name == "fun" || name == "val" || name == "var":
		s.header, s.calledInChain, s.declares = 0, false, true
	case name == "class" || name == "interface" || name == "object":
		s.header, s.declares = i+1, true
	case name == "constructor" && s.header > 0:
		r.joinHeader(i)
	case name == "by" && s.header > 0:
		r.write(i, r.endOfDelegate(i), "")
		r.ended = true
	case name == "else" && after == "->": // It would be taken for the else of an if in the entry before.
		r.write(i, i, "1")
	case name == "if" && wasEnded && !r.startsLine(i) && s.opener == "{" && r.isGuard(i):
		r.write(i, i, ",")
	case (name == "catch" || name == "finally") && !r.followsTry(i):
		r.disguise(i)
	case name == "context" && before != "fun" && after == "(" && r.isContextParameters(i):
		r.write(i, r.closing(i+1), "")
		r.ended = false
	case modifierOrName[name]:
		if r.startsLine(i+1) || !beginsDeclaration[after] {
			r.disguise(i)
		} else if name == "actual" {
			r.write(i, i, "")
		}
	case (name[0] == 'e' || strings.HasPrefix(name, "in") || strings.HasPrefix(name, "import") && name != "import") && !keptAsWritten[name]:
		r.disguise(i)
	}
}

// disguise makes sure that a name is not taken for a keyword.
func (r *respeller) disguise(i int) {
	if at := r.tokens[i].start; r.text[at] != ' ' {
		r.text[at] = 'x'
	}
}

// joinHeader puts a primary constructor on the line of its class.
func (r *respeller) joinHeader(constructor int) {
	s := r.scope()
	for i := s.header; i <= constructor; i++ {
		r.joinLines(i)
	}
	s.header = constructor
}

// maxLookAhead bounds the tokens that are searched for the end of a form, and keeps the cost linear.
const maxLookAhead = 256

// closing returns the index of the bracket that closes the one at open, or open itself if none does.
func (r *respeller) closing(open int) int { return max(int(r.tokens[open].partner), open) }

// followsTry tells the keywords catch and finally from functions of those names.
func (r *respeller) followsTry(i int) bool {
	if r.textAt(i-1) != "}" {
		return false
	}
	before := int(r.tokens[i-1].partner) - 1
	return r.textAt(before) == "try" || r.textAt(before) == ")" && r.textAt(int(r.tokens[before].partner)-1) == "catch"
}

// endOfDelegate finds the end of the expression in "class A : B by b { }", whose body the grammar would take for a lambda.
func (r *respeller) endOfDelegate(by int) int {
	for i := by + 1; ; i++ {
		switch next := r.textAt(i); {
		case next == "(" || next == "[":
			i = r.closing(i)
		case next == "{" || next == "," || next == "}" || next == ")" || next == "" || i > by+1 && r.startsLine(i) && next != ".":
			return i - 1
		}
	}
}

// isGuard recognises the if of "is A if ready ->".
func (r *respeller) isGuard(at int) bool {
	for i := at + 1; !r.startsLine(i) && i < at+maxLookAhead; i++ {
		switch r.textAt(i) {
		case "->":
			return true
		case "(", "[":
			i = r.closing(i)
		case "{", "}", ";":
			return false
		}
	}
	return false
}

func (r *respeller) isContextParameters(at int) bool {
	next := r.textAt(r.closing(at+1) + 1)
	return r.textAt(at+3) == ":" || r.startsLine(at) && r.textAt(at+2) != "1" && beginsDeclaration[next] && next != "val" && next != "var"
}

func (r *respeller) mark(i int) {
	text, before, after, s := r.textAt(i), r.textAt(i-1), r.textAt(i+1), r.scope()
	wasEnded := r.ended
	r.ended = false
	switch text {
	case "(", "[", "{":
		s.calledInChain = s.calledInChain || text == "[" && before == ")"
		if text == "{" {
			s.header = 0
		}
		r.scopes = append(r.scopes, scope{opener: text, isCondition: text == "(" && (before == "if" || before == "while" || before == "for" || before == "when")})
	case ")", "]", "}":
		if at := r.tokens[i].start; text == "}" && s.declares && wasEnded && r.tokens[i].lineBreak == 0 && r.text[at-1] == ' ' {
			r.text[at-1] = ';' // The grammar wants one after the last member of a class.
		}
		r.ended = !s.isCondition
		r.scopes = r.scopes[:max(len(r.scopes)-1, 1)]
	case "!!", "++", "--":
		r.ended = wasEnded
	case "?", ">":
		r.ended = wasEnded && r.tokens[i].start == r.tokens[i-1].end
		if text == "?" && after == "::" {
			r.write(i, i, "")
		}
	case "?:":
		if after == ":" { // As in String?::length.
			r.write(i, i+1, " ::")
		}
	case "*":
		r.ended = before == "<" || before == "," && after == ">" || before == "."
	case ",":
		if after == "->" || after == "]" || after == ")" || after == ">" {
			r.write(i, i, "")
			r.joinLines(i + 1)
		}
	case "..<":
		r.write(i, i, "..")
	case "<":
		r.blankTypeArguments(i, wasEnded)
	case ".", "?.":
		s.calledInChain = s.calledInChain || before == ")" || before == "}" || before == "!!"
		if r.textAt(i+2) == "." && r.textAt(i+3) == "(" && r.tokens[i+1].start == r.tokens[i].end && text == "." {
			r.write(i, i, "_") // A function type's receiver may have but one name.
		}
	case ":", "->", ";":
		s.calledInChain = false
		if text == ";" && (before == "{" || before == ";") {
			r.write(i, i, "")
		}
	default:
		if assignments[text] {
			r.assignment(i)
		}
	}
}

// blankTypeArguments drops those of List<*>::size and of "as List<A>", which the grammar takes for comparisons.
func (r *respeller) blankTypeArguments(open int, wasEnded bool) {
	depth, before := 0, open-2
	for r.textAt(before) == "." && before > open-maxLookAhead {
		before -= 2
	}
	isCast := r.textAt(before) == "as" || r.textAt(before) == "is" || r.textAt(before) == "?" && r.textAt(before-1) == "as"
	for i := open; i < min(len(r.tokens), open+maxLookAhead); i++ {
		switch t := &r.tokens[i]; {
		case t.text == "<":
			depth++
		case t.text == ">":
			if depth--; depth > 0 {
				continue
			}
			if isCast || r.textAt(i+1) == "::" {
				r.write(open, i, "")
				r.ended = wasEnded
			}
			return
		case t.kind != word && t.text != "," && t.text != "*" && t.text != "?" && t.text != ".":
			return
		}
	}
}

// assignment spells "f().x = y", which the grammar often rejects, with the loosest operator that it has. restore puts it right.
func (r *respeller) assignment(i int) {
	s, t := r.scope(), &r.tokens[i]
	setsMember := r.textAt(i-1) == "]" || r.textAt(i-2) == "." || r.textAt(i-2) == "?."
	switch {
	case !s.calledInChain || s.opener != "{" || !setsMember:
	case len(t.text) == 2:
		r.write(i, i, "||")
	case r.text[t.start-1] == ' ':
		copy(r.text[t.start-1:], "||")
	}
	s.calledInChain = false
}
