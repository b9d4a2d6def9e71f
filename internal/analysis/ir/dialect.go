package ir

import "neuroflake/internal/analysis/library"

// Dialect is what the analysis must know of a language beyond its operations and its library
// table. Each file has one, so a program may mix languages. It must be safe for concurrent use.
type Dialect interface {
	// TypeOf names the type of a Text or ClassLiteral operation.
	TypeOf(literal OpKind) string
	// TypeTraits describes a type by its simple name, and MemberTraits a method or field.
	// Both are asked once for each link, and not for each operation.
	TypeTraits(name string) Traits
	MemberTraits(name string) Traits

	// IsNamesake reports whether a class, named as written in a file, only shares its simple name with one
	// of the standard library, whose built-in rows then do not hold. declared is nil if the program lacks the class.
	IsNamesake(file *File, name string, declared *Class) bool
	// Refine corrects the listed effect of a call with the trait DependsOnArguments.
	Refine(m *Method, call *Op, listed library.Effect) library.Effect

	// MessageArgument returns the index of an assertion's failure message, or -1.
	// The framework is that of the test that runs the call.
	MessageArgument(m *Method, call *Op, framework string) int
	// Matcher returns which assertion a matcher of this name makes, or library.None if it is unknown.
	Matcher(name string) library.Effect
	// FluentStep returns which assertion one call of a fluent chain makes, or library.None if it only
	// selects or describes. givenObjectText says that an argument is a literal that lists named members.
	FluentStep(m *Method, call *Op, givenObjectText bool) library.Effect

	StateDialect

	ValueDialect

	// Construction spells the making of an object, for messages.
	Construction(class string) string
	// Term returns the language's words for a {placeholder} in a rule's text.
	Term(placeholder string) string
}

// Speller is a Dialect whose front end writes some of the language's statements as calls.
type Speller interface {
	// Spell returns what messages call such a call, or "" for any other.
	Spell(owner, name string) string
}

// Traits is a set of things that a name tells about a type or a member. They
// refine a library.Effect, and hold for the project's own declarations too.
type Traits uint64

// The traits of types.
const (
	Scalar          Traits = 1 << iota // A number, a truth value or nothing: it has no parts and no order.
	Textual                            // Adding to it concatenates.
	TimeSource                         // A clock that can be passed around.
	TextSink                           // A buffer that a serialiser writes into.
	PlainCollection                    // A collection that threads must not share.

	// The traits of members.

	UnitOfTime       // A constant such as seconds.
	RunsTask         // On a pool of threads, it starts its argument.
	JoinsThread      // On a thread, it waits; on anything else, it joins text.
	AwaitsResult     // On pending work, it waits.
	ReturnsSingleton // Called on a class with no arguments, it returns a shared object.
	Prints           // It writes a collection as text, in the collection's own order.
	Formats          // It fills in a pattern.
	Advances         // It takes an iterator's next element.
	TakesFirst       // Outside a loop, it takes one element.
	SortsInPlace     // It sorts its receiver or its first argument.
	Shuffles         // It shuffles its first argument.
	Collects         // Its argument says what kind of collection it returns.
	Compares         // It tests its receiver and arguments for equality.

	// DependsOnArguments marks a member, or a type for its constructors, whose effect Dialect.Refine may correct.
	DependsOnArguments
)
