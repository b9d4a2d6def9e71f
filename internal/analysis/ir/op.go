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
	This                       // The receiver; Name is "super" for its superclass.
	Parameter                  // The next parameter, of the type Name.
	Local                      // Target seen as the type Name; an operand is an earlier value that may remain.
	Read                       // The field, class or package Name, within Target if there is one.
	Write                      // Sets the field that the Read at Target names to the operand.
	Call                       // Calls the method Name on Target.
	New                        // Constructs the class Name.
	Element                    // Each element of Target in turn.
	Combine                    // Applies the operator Name to the operands.
	Lambda                     // A function whose operations begin at Target; the operands are its results.
	Return                     // Returns Target.
)

// Flags describe the control flow around an operation.
type Flags uint8

// The flags.
const (
	InLoop   Flags = 1 << iota
	Retried        // In a loop that runs until something has happened.
	Guarded        // May well not run: in a branch, a handler, or a lambda or class that nothing uses.
	Deferred       // In a lambda or an anonymous class.
	Cleanup        // In a finally block.
	Assigned       // A Read that only names the target of a Write.
)

// Op is one step of a method. Operands come before the operations that use them.
type Op struct {
	Name        Symbol
	Target      Ref
	Line        int32
	link        uint32
	FirstArg    uint32 // An index into Method.Operands.
	NumOperands uint16
	Kind        OpKind
	Flags       Flags
}

// NameOf returns the text of an operation's name.
func (m *Method) NameOf(op *Op) string { return m.Class.File.Symbols[op.Name] }

// Args returns an operation's operands.
func (m *Method) Args(op *Op) []Ref {
	return m.Operands[op.FirstArg : op.FirstArg+uint32(op.NumOperands)]
}

// Link returns what an operation was resolved to. It is never nil once the program is linked.
func (m *Method) Link(op *Op) *Link { return &m.Class.File.links[op.link] }
