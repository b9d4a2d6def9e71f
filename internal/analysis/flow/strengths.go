package flow

// A strength runs from 1, for what is certain, down to Faintest. Each doubt on the way multiplies it by one
// of the factors here. None was fitted to data: they are judgements that put weaker evidence below stronger.
// The models are trained on the strengths that they give, so a change here calls for training them again.
const (
	// Faintest is the strength below which a mark or an effect is forgotten.
	// With callDecay, it bounds how far anything travels.
	Faintest = 0.1

	// guardedTestCode is for test code in a branch. A hazard under a real condition is still
	// a hazard; the canonical form has removed the branches that cannot run.
	guardedTestCode = 0.8
	// guardedCalleeCode is for a branch in the code under test, where most real work is done.
	guardedCalleeCode = 0.7
	// callDecay is for each call into the code under test.
	callDecay = 0.8
	// resultDecay is for what such a call returns. Little is lost, as the value itself has been followed.
	resultDecay = 0.96

	// What is presumed to pass from the arguments of an unknown method to its result.
	// Data mostly does; an order, only if the method happens to keep it.
	dataThroughCall  = 0.8
	orderThroughCall = 0.5
	// storedInObject is for a value given to a project's own setter: most of
	// what a configured object later returns has nothing to do with one setting.
	storedInObject = 0.4
	// firstOfSeveral is low, as tests mostly take the first element of a collection that has just one.
	firstOfSeveral = 0.4
	// unknownPosition is for an element at a computed index, as in a loop that treats all alike.
	unknownPosition = 0.6
	// alikeOnBothSides is for an order that the expected value has from the same table.
	alikeOnBothSides = 0.5
	// shapeOfData is for the length or the like of something that was made from a time.
	shapeOfData = 0.5
	// unknownSubject is for serialising a value of unknown make, and orderedSubject for an object whose class fixes
	// the order of its own members, though not of theirs.
	unknownSubject = 0.6
	orderedSubject = 0.3

	// overriddenPool is for an anonymous subclass of a pool, which may well run its tasks at once.
	overriddenPool = 0.5
	// declaredHashed is for a hash table's type, which a subtype that keeps its order has too.
	declaredHashed = 0.9
	// probablyHashed is for a map or set of unknown make.
	probablyHashed = 0.5
	// storedData is for a field that is only ever set from a clock or the like, and initialData
	// further weakens one that is also set otherwise, since tests often set it themselves.
	storedData  = 0.9
	initialData = 0.5
	// nestedText is for markup, and for JSON with one named member: its parts may lie within each other, or in a list.
	nestedText = 0.5
	// handWrittenText is for a literal like a query string, which is mostly built in a fixed order.
	handWrittenText = 0.5
	// generatedQuery is for the columns of an expected statement, which the test has often named in that order itself.
	generatedQuery = 0.25
)
