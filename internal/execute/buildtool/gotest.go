package buildtool

import (
	"context"
	"errors"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"neuroflake/internal/core"
	"neuroflake/internal/execute/proc"
	"neuroflake/internal/track/testreport"
)

// goTest is asked for its events, which tell of every failure but one: that of a TestMain after failed tests.
type goTest struct {
	command
	parsed arguments
	// binary is -args and what follows it.
	binary []string
	// failed lists, by package, the tests that have failed. unproven has the packages that are yet to pass without those.
	failed   map[string][]string
	unproven map[string]bool
}

const (
	goProfiles = "-o -coverprofile -cpuprofile -memprofile -blockprofile -mutexprofile -trace -bench -fuzz"
	goSwitches = "-a -n -race -msan -asan -cover -v -work -x -buildvcs -linkshared -modcacherw -trimpath -c -json -benchmem -failfast -fullpath -short -artifacts"
	goValued   = goProfiles + " -C -p -covermode -coverpkg -asmflags -buildmode -compiler -gccgoflags -gcflags -installsuffix -ldflags -mod -modfile -overlay " +
		"-pgo -pkgdir -tags -toolexec -exec -benchtime -count -cpu -fuzztime -fuzzminimizetime -list -parallel -run -shuffle -skip -timeout -vet " +
		"-blockprofilerate -memprofilerate -mutexprofilefraction -outputdir"
)

func goFlagName(written string) string {
	return "-" + strings.TrimPrefix(strings.TrimLeft(written, "-"), "test.")
}

func newGoTest(c command) *goTest {
	if before, rest := cutAt(c.args, "test"); !c.wrapped {
		if rest == nil || len(before) > 0 && !strings.HasPrefix(before[0], "-C") {
			return nil
		}
		c.program, c.args = slices.Concat(c.program, before, rest[:1]), rest[1:]
	}
	g := &goTest{command: c, failed: map[string][]string{}, unproven: map[string]bool{}}
	own, binary := cutAt(c.args, "-args --args --")
	// Any other flag is the tests' own. It follows the packages, so a word after it is its value.
	isSwitch, isValued := among(goSwitches), among(goValued)
	parsed := parseArguments(own, func(name string) bool { return isValued(goFlagName(name)) })
	for i, a := range parsed {
		if !a.isOperand() {
			parsed[i].name = goFlagName(a.name)
		}
		if name := parsed[i].name; name != "" && !isSwitch(name) && !isValued(name) {
			parsed[i].name = customFlag
		} else if name == "" && i > 0 && parsed[i-1].name == customFlag {
			parsed[i].name = customFlag
		}
	}
	g.parsed, g.binary = parsed, binary
	if c.KeepGoing {
		g.binary = slices.DeleteFunc(slices.Clone(binary), func(word string) bool { return strings.HasPrefix(strings.TrimLeft(word, "-"), "test.failfast") })
	}
	if len(parsed) > 0 && parsed[0].name == "-C" {
		// It must come first.
		g.program, g.parsed = slices.Concat(g.program, parsed[0].words), parsed[1:]
	}
	return g
}

const customFlag = "custom"

func (g *goTest) Whole() (*Call, error) {
	call := g.call(nil, g.parsed)
	read := call.Read
	call.Read = func(ctx context.Context, exit *proc.Exit) *Results {
		clear(g.unproven)
		r := read(ctx, exit)
		g.checkEnd(ctx, r)
		if g.wrapped {
			clear(g.unproven)
			r.noteExit(exit)
		}
		return r
	}
	return call, nil
}

// Retry runs top-level tests whole, since a subtest may need those before it.
func (g *goTest) Retry(tests []Test) (*Call, error) {
	var packages, names []string
	for _, test := range tests {
		packages, names = append(packages, core.ContainerOf(test.ID)), append(names, core.NameOf(test.ID))
	}
	// A pattern that leaves out subtests cannot be joined with ours.
	if pattern, _ := g.parsed.last("-run"); strings.Contains(pattern, "/") {
		return g.narrowed(sortedSet(packages), "-run="+pattern), nil
	}
	return g.narrowed(sortedSet(packages), "-run="+anyOf(names)), nil
}

// Rest runs one package without its failed tests, so that its TestMain sees a pass.
func (g *goTest) Rest() (*Call, error) {
	if len(g.unproven) == 0 {
		return nil, nil
	}
	name := slices.Min(slices.Collect(maps.Keys(g.unproven)))
	skip := anyOf(g.failed[name])
	if own, _ := g.parsed.last("-skip"); own != "" {
		skip += "|" + own
	}
	call := g.narrowed([]string{name}, "-skip="+skip)
	read := call.Read
	call.Read = func(ctx context.Context, exit *proc.Exit) *Results {
		delete(g.unproven, name)
		r := read(ctx, exit)
		g.checkEnd(ctx, r)
		return r
	}
	return call, nil
}

func anyOf(names []string) string {
	quoted := sortedSet(names)
	for i, name := range quoted {
		quoted[i] = regexp.QuoteMeta(name)
	}
	return "^(" + strings.Join(quoted, "|") + ")$"
}

// narrowed returns a call for some packages, with a flag in place of the user's.
func (g *goTest) narrowed(packages []string, flag string) *Call {
	name, _, _ := strings.Cut(flag, "=")
	kept := g.parsed.without(goProfiles + " -count " + name)
	if slices.Contains(packages, "command-line-arguments") {
		// The user named files.
		return g.call([]string{"-count=1", flag}, kept)
	}
	return g.call(append([]string{"-count=1", flag}, packages...), kept.drop(argument.isOperand))
}

func (g *goTest) call(own []string, parsed arguments) *Call {
	flags := []string{"-json"}
	if parsed = parsed.without("-json"); g.KeepGoing {
		// This also outranks GOFLAGS.
		flags, parsed = append(flags, "-failfast=false"), parsed.without("-failfast")
	}
	call := &Call{Args: slices.Concat(g.program, flags, own, parsed.words(), g.binary), Read: g.read}
	if !g.parsed.has("-json") {
		verbose, given := g.parsed.last("-v")
		call.Show = (&goPrinter{verbose: given && verbose != "false" || g.parsed.has("-bench -fuzz")}).show
	}
	return call
}

func (g *goTest) read(_ context.Context, exit *proc.Exit) *Results {
	r := &Results{}
	events, err := os.Open(exit.Output)
	if err != nil {
		return &Results{Faults: []string{err.Error()}}
	}
	defer events.Close()
	if report, err := testreport.Read("go test", events); err == nil {
		r.Reports = append(r.Reports, report)
	} else if errors.Is(err, testreport.ErrNotReport) {
		r.readLog(exit)
	} else {
		r.Faults = append(r.Faults, err.Error())
	}
	return r
}

func (g *goTest) checkEnd(ctx context.Context, r *Results) {
	mayStop := !g.KeepGoing && (g.parsed.has("-failfast") || slices.ContainsFunc(append(strings.Fields(os.Getenv("GOFLAGS")), g.binary...), func(word string) bool {
		return strings.HasPrefix(goFlagName(word), "-failfast")
	}))
	for _, test := range r.failed() {
		name := core.ContainerOf(test.ID)
		g.failed[name] = append(g.failed[name], core.NameOf(test.ID))
		if mayStop {
			r.Unfinished = "-failfast skips the tests after a failed one"
			return
		}
		if g.unproven[name] || g.Project.MayHaveTestMain(ctx, test.ID) {
			g.unproven[name] = true
		}
	}
	if len(g.unproven) > 0 {
		r.Unfinished = "failed tests hide whether the TestMain of " + slices.Min(slices.Collect(maps.Keys(g.unproven))) + " fails too"
	}
}
