package ir

// Isolation is what a test's framework shares between tests, and what it sets back by itself.
type Isolation struct {
	// Container identifies the cached container, such as a Spring context, that injects the test. It is empty for none.
	Container string
	// SharedInstance is set when one object runs all tests of the class.
	SharedInstance bool
	// Ordered is set when the class fixes the order of its tests.
	Ordered bool
	// Parallel is set when it runs at the same time as the others of its module that have it set, and ParallelCases when its own cases do.
	Parallel, ParallelCases bool
	// What the framework sets up before each test, and sets back after each test and after the class.
	BeforeEach, AfterEach, AfterClass Stores
}

// Stores is a set of kinds of shared state.
type Stores uint8

// The kinds of shared state that frameworks look after.
const (
	Settings     Stores = 1 << iota // Of the process, such as its locale.
	Beans                           // The objects in the Container.
	Database                        // The rows of a database.
	Statics                         // Static fields.
	Interception                    // Mocks of static methods and constructors.
)

// StateDialect is the part of a Dialect that tells about shared state.
type StateDialect interface {
	// Settings names what a call sets or gets that the whole process shares.
	Settings(m *Method, call *Op) []Setting
	// Property returns the property that an accessor of this name gets or sets, or "".
	Property(accessor string) string
	// Service returns what an object of a type, or the type's static methods, are only a handle on.
	Service(t Type) Service
	// OutlivesConnection reports whether the database at an address keeps its rows when its last connection is closed.
	OutlivesConnection(address string) bool
}

// Setting is a value that the whole process shares, such as the default locale, or a table of them.
type Setting struct {
	Name string // For messages, and the setting's identity.
	// Keyed is set when the call's first argument names one entry of a table.
	Keyed bool
	// Usual is set when the call gives it the value that it nearly always has.
	Usual bool
	// Folder is set when its value is a fixed folder, such as the user's home.
	Folder bool
}

// Service is state outside the objects that give access to it. The zero value is none.
type Service struct {
	Name       string // For messages, and the service's identity.
	IsDatabase bool
}
