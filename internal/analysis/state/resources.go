package state

import (
	"slices"
	"strconv"
	"strings"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/core"
)

// Act is what is done with a port, a host or a file.
type Act uint8

// The acts.
const (
	OpensPort Act = iota
	NamesPort     // It is only configured, or connected to.
	ReachesHost
	NamesHost // A connection is prepared, and may never be made.
	WritesFile
	AppendsToFile
	CreatesFile // It fails if the file exists.
	MakesFolder
	DeletesFile
	readsFile
)

// Resource is the use of a port, a host or a file that a literal names.
type Resource struct {
	Access
	Act Act
	// Deleted is set when the test goes on to delete some file.
	Deleted bool
	// name holds the literal or, in a summary, the place that a caller may have put one in.
	name value
}

// Literal returns the place of the literal.
func (r *Resource) Literal() core.Span { return r.name.constant.file.Span(r.name.constant.op) }

// IsDirect reports whether the use is near enough to the test to be taken as certain.
func (r *Resource) IsDirect() bool { return r.Strength >= callDecay*callDecay*callDecay*inBranch-0.01 }

// onFirstUse is for a use that a static field decides on, as it does for a server that is started once for all tests.
const onFirstUse = 0.5

// maxResources bounds those kept for one run. It is a judgement: a reader could not use more.
const maxResources = 32

var fileActs = map[library.Effect]Act{library.WritesFile: WritesFile, library.DeletesFile: DeletesFile, library.ReadsFile: readsFile, library.ListsDirectory: readsFile}

// callResource handles a call that makes or uses the name of a port, a host or a file.
func (f *frame) callResource(receiver value) (result value, ok bool) {
	effect, use := f.link.Effect, f.link.Use
	if f.link.Has(ir.DependsOnArguments) {
		effect = f.dialect().Refine(f.method, f.op, effect)
	}
	result = computed(receiver.and(f.operands()))
	switch {
	case effect == library.NamesFile:
		return f.path(receiver, result.origins), true
	case effect == library.WritesFile || effect == library.DeletesFile || effect == library.ReadsFile || effect == library.ListsDirectory:
		return computed(result.and(f.useFile(fileActs[effect], receiver))), true
	case use == library.OpensPort:
		f.useEach(OpensPort, receiver)
	case use == library.OpensConnection:
		f.useEach(ReachesHost, receiver)
	case effect == library.Starts && receiver.traits&isConfigured != 0:
		f.use(OpensPort, receiver)
	case effect == library.Binds:
		f.useEach(NamesPort, value{})
		result = f.address(receiver, result.origins)
		if result.traits&isName != 0 {
			result.traits |= isConfigured
			f.update(f.op.Target, func(v *value) { *v = result })
		}
	case effect == library.Connects && use != library.WrapsAddress:
		f.useEach(NamesHost, receiver)
		result = f.address(receiver, result.origins)
	case use == library.WrapsAddress:
		result = f.address(receiver, result.origins)
	default:
		return value{}, false
	}
	return result, true
}

// address returns a value that stands for the operand which is, or may be, a port or a remote address.
func (f *frame) address(receiver value, o origins) value {
	var name value
	if receiver.traits&isName != 0 {
		name = receiver
	}
	for i := range int(f.op.NumOperands) {
		arg := f.arg(i)
		if isPort(arg.constant) && !isRemote(name.constant) || isRemote(arg.constant) || arg.root != nil && arg.constant == nil && name.constant == nil {
			name = arg
		}
	}
	if name.constant == nil && name.root == nil {
		return computed(o)
	}
	name.origins, name.traits = o, name.traits|isName
	return name
}

// path joins the parts of a path that is literal from its start.
func (f *frame) path(receiver value, o origins) value {
	name, next := receiver, 0
	if f.op.Target == ir.None || f.method.LinkAt(f.op.Target).IsClass {
		name, next = f.arg(0), 1
	}
	for i := next; i < int(f.op.NumOperands) && name.constant != nil; i++ {
		name.constant, name.place = joined(name.constant, "/", f.arg(i).constant), place{}
	}
	name.origins, name.traits = o, isName
	return name
}

func (f *frame) useFile(act Act, name value) origins {
	if f.op.Target == ir.None || f.method.LinkAt(f.op.Target).IsClass {
		name = f.arg(0)
	}
	if act == WritesFile {
		switch last := f.lastArg().text(); {
		case f.link.Use == library.CreatesFile:
			act = CreatesFile
		case f.link.Use == library.Fills:
			act = MakesFolder
		case f.link.Use == library.Stores: // A copy or a move, which writes its second path.
			name = f.arg(1)
		case last == "true" || last == "APPEND":
			act = AppendsToFile
		}
	}
	return f.use(act, name)
}

func (f *frame) useEach(act Act, receiver value) {
	if receiver.traits&isName != 0 {
		f.use(act, receiver)
	}
	for i := range int(f.op.NumOperands) {
		if f.use(act, f.arg(i)); isRemote(f.arg(i).constant) {
			return // The port that follows is another machine's.
		}
	}
}

// use records an act on what a value names, and returns the origins of what is read from it.
func (f *frame) use(act Act, name value) (o origins) {
	if name.constant == nil && f.test != nil && name.root != nil && name.root.kind == staticRoot && name.part == nil {
		name.constant = f.survey[name.root.field].constant
	}
	if act >= WritesFile && f.test != nil {
		o = f.accessFile(act, name.constant)
	}
	switch {
	case name.constant == nil:
		if f.test != nil || name.root == nil || name.inEntry || name.root.kind > staticRoot {
			return o
		}
	case act >= WritesFile:
		if !isPath(name.constant) {
			return o
		}
	case isPort(name.constant):
		if act >= ReachesHost {
			act = NamesPort
		}
	case act < ReachesHost || !isRemote(name.constant):
		return o
	}
	r := Resource{Access: f.access(place{}, variable), Act: act, name: value{place: name.place, constant: name.constant}}
	isLazy := false
	f.eachRead(f.conditions(), func(condition *read) { isLazy = isLazy || condition.root.kind == staticRoot })
	if isLazy {
		r.Strength *= onFirstUse
	}
	isKnown := slices.ContainsFunc(f.resources, func(old Resource) bool { return old.Act == act && old.name.equal(r.name) && old.Strength >= r.Strength })
	if r.Strength >= faintest && !isKnown && len(f.resources) < maxResources {
		r.Access = f.placed(r.Access)
		f.resources = append(f.resources, r)
	}
	return o
}

// accessFile treats a file at a literal path as shared state. Any deletion is taken to reset all of them, as it may be of a folder.
func (f *frame) accessFile(act Act, path *constant) (o origins) {
	at := place{root: files}
	if act == DeletesFile {
		f.write(write{Access: f.access(at, contents), change: restores})
		for i := range f.resources {
			f.resources[i].Deleted = true
		}
	}
	if !isPath(path) {
		return o
	}
	name := key(strings.TrimPrefix(path.text, "./"))
	switch act {
	case readsFile:
		folder := f.readFolder(path.text)
		f.fail(folder.all())
		return f.read(at, name).and(folder)
	case CreatesFile:
		if o = f.read(at, name); f.link.Effect != library.WritesFile || f.op.NumOperands > 0 {
			f.fail(o.all())
		}
		f.write(write{Access: f.access(at, name), chosen: true})
	case WritesFile:
		f.write(write{Access: f.access(at, name), chosen: true})
	case AppendsToFile:
		f.write(write{Access: f.access(at, name), change: counts, chosen: true})
	}
	return o
}

// Ports below 1024 need privileges, so smaller numbers in a test are rarely ports.
const minPort, maxPort = 1024, 65535

// isPort recognises a port's number, and the address of one on this machine.
func isPort(c *constant) bool {
	if c == nil || c.kind != ir.Text && c.kind != ir.Number {
		return false
	}
	digits := c.text
	for _, host := range []string{"localhost:", "127.0.0.1:"} {
		if _, rest, ok := strings.Cut(c.text, host); ok {
			digits, _, _ = strings.Cut(rest, "/")
		}
	}
	if len(digits) != 4 && len(digits) != 5 {
		return false
	}
	port, err := strconv.Atoi(digits)
	return err == nil && minPort <= port && port <= maxPort
}

func isRemote(c *constant) bool {
	if c == nil || c.kind != ir.Text {
		return false
	}
	scheme, rest, isURL := strings.Cut(c.text, "://")
	if !isURL {
		return !strings.ContainsAny(c.text, " /@") && (strings.HasPrefix(c.text, "www.") ||
			slices.ContainsFunc([]string{".com", ".org", ".net"}, func(domain string) bool { return strings.HasSuffix(c.text, domain) }))
	}
	host := rest[:strings.IndexAny(rest+"/", "/:?")]
	return slices.Contains([]string{"http", "https", "ftp", "ws", "wss"}, scheme) && strings.Contains(host, ".") && !strings.HasPrefix(host, "127.") && host != "0.0.0.0"
}

func isPath(c *constant) bool {
	return c != nil && c.kind == ir.Text && key(c.text).isLiteral() && !strings.ContainsAny(c.text, " <")
}
