package ir

// Ref is the index of an earlier operation of the same method, and stands for its value.
type Ref int32

// None is the absence of a value.
const None Ref = -1

// OpKind says what an operation does.
type OpKind uint8

// The kinds of operation.
const (
	Text         OpKind = iota // A string literal; Name is its beginning.
	Number                     // A numeric literal, in Name.
	Null                       // The null literal.
	ClassLiteral               // The class called Name.
	This                       // The receiver.
	Super                      // The receiver, seen as an object of its superclass.
	Parameter                  // The next parameter, of the type Name.
	Local                      // Target seen as the type Name; an operand is an earlier value that may remain.
	Read                       // The field, class or package Name, within Target if there is one.
	Write                      // Sets the field that the Read at Target names to the operand.
	Call                       // Calls the method Name on Target.
	New                        // Constructs the class Name.
	Element                    // Each element of Target in turn; Name is empty in a loop, and else Presumed.
	Combine                    // Applies the operator Name to the operands; see Minus and its neighbours.
	Lambda                     // A function whose operations begin at Target; the operands are its results.
	Return                     // Returns Target.
)

// The operators that the analysis tells apart, as the Name of a Combine. A front end maps its
// own to them. Any other name computes a plain value, such as a product or an ordering of two numbers.
const (
	Minus      = "-"
	Plus       = "+" // Of numbers or of text.
	Times      = "*"
	Accumulate = "+=" // Any operator whose result replaces its first operand.
	List       = "{}" // The operands as the entries of a sequence.
	Choice     = "?"  // One of the operands.
	Index      = "[]" // An entry of the first operand.
	Not        = "!"
	And        = "&&"
	Or         = "||"
	Equal      = "=="
	// Branch decides, by its operand, whether the Guarded or InLoop operations after it run. Throw raises an error,
	// and Leave returns early with no value. None of them has a value.
	Branch = "if"
	Throw  = "throw"
	Leave  = "return"
)

// False is the Name of the Number that stands for that truth value.
const False = "false"

// Presumed is the Name of an Element that a Lambda's parameter is only taken to be, because the Lambda is passed to a method of Target.
const Presumed = "lambda"

// Flags describe the control flow around an operation.
type Flags uint8

// The flags.
const (
	InLoop   Flags = 1 << iota
	Retried        // In a loop that runs until something has happened.
	Guarded        // May well not run: in a branch or a handler.
	Deferred       // In a lambda or an anonymous class.
	Cleanup        // In a block that runs however the code before it ends.
	Assigned       // A Read that only names the target of a Write.
)

// Op is one step of a method. Operands come before the operations that use them.
type Op struct {
	Name   Symbol
	Target Ref
	// The place in the source. Start and End are byte offsets into the decoded text; see File.Span.
	Line, EndLine int32
	Start, End    int32
	link          uint32
	FirstArg      uint32 // An index into Method.Operands.
	NumOperands   uint16
	Kind          OpKind
	Flags         Flags
}

// NameOf returns the text of an operation's name.
func (m *Method) NameOf(op *Op) string { return m.Class.File.Symbols[op.Name] }

// Args returns an operation's operands.
func (m *Method) Args(op *Op) []Ref {
	return m.Operands[op.FirstArg : op.FirstArg+uint32(op.NumOperands)]
}

// Link returns what an operation was resolved to. It is never nil once the program is linked.
func (m *Method) Link(op *Op) *Link { return m.Class.File.links[op.link] }

// LinkAt returns the Link of the operation at ref, which must not be None.
func (m *Method) LinkAt(ref Ref) *Link { return m.Link(&m.Ops[ref]) }

// MaxAliases bounds how many locals a value is followed through. It is a judgement:
// people seldom copy a variable more than twice, and the bound keeps generated code linear.
const MaxAliases = 8

// Source follows locals back to the operation that made their value. It returns nil if there is none.
func (m *Method) Source(ref Ref) *Op {
	for steps := 0; ref != None && steps < MaxAliases; steps++ {
		op := &m.Ops[ref]
		if op.Kind != Local {
			return op
		}
		ref = op.Target
	}
	return nil
}

// Delegate returns the private method that a method does nothing but call, with its own parameters, or nil.
func (m *Method) Delegate() *Method {
	last := len(m.Parameters)
	if len(m.Ops) != last+1 || m.Ops[last].Kind != Call || int(m.Ops[last].NumOperands) != last {
		return nil
	}
	if callee := m.Link(&m.Ops[last]).Declared; callee != nil && callee.Class == m.Class && callee.Is(Private) {
		return callee
	}
	return nil
}

// maxText is enough of each end of a string for the analysis to tell what kind of text it is.
const maxText = 160

// TextOf returns the Name of a Text. It keeps both ends of a long string, since a query says at its end how its rows are ordered.
func TextOf[T string | []byte](content T) string {
	if len(content) <= 2*maxText {
		return string(content)
	}
	return string(content[:maxText]) + " " + string(content[len(content)-maxText:])
}
