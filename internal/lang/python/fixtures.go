package python

import (
	"slices"
	"strings"

	"neuroflake/internal/analysis/ir"
)

// maxFixtures is far more than a test has, and keeps the cost of each bounded.
const maxFixtures = 64

// fixture is a function that pytest runs before a test.
type fixture struct {
	*ir.Method
	name   string
	isWide bool // Its value outlives one test.
}

// providedBy returns the fixtures that a class or module defines, inherits or imports.
func (d *discovery) providedBy(holder *ir.Class) []*fixture {
	fixtures, known := d.provided[holder]
	if own := d.membersOf(holder); !known {
		for _, name := range own.names {
			if method := own.functions[name]; method != nil && provides.on(&method.Declaration) {
				words := provides.words(&method.Declaration)
				if words[0] != method.Name {
					name = words[0]
				}
				fixtures = append(fixtures, &fixture{method, name, words[1] != functionScope})
				method.Class.File.TestCode = true
			}
		}
		d.provided[holder] = fixtures
	}
	return fixtures
}

// plan puts the fixtures of one test in order.
type plan struct {
	*discovery
	*ir.Fixtures
	holders []*ir.Class
	planned []*ir.Method
}

// fixturesOf returns what runs around a test that asks for some fixtures by name. Tests that ask alike share the result.
func (d *discovery) fixturesOf(s site, names []string) *ir.Fixtures {
	key := strings.Join(names, " ")
	if known := s.fixtures[key]; known != nil {
		return known
	}
	p := &plan{discovery: d, Fixtures: &ir.Fixtures{}, holders: s.holders}
	for _, name := range s.settings.fixtures {
		p.request(name, 0)
	}
	for _, holder := range slices.Backward(s.holders) {
		if holder == s.Namespace || !holder.Is(ir.Namespace) {
			p.addHooks(holder, holder == s.holders[0])
		}
		for _, f := range d.providedBy(holder) {
			if automatic.on(&f.Declaration) {
				p.request(f.name, 0)
			}
		}
	}
	for _, name := range slices.Concat(uses.words(&s.marks), names) {
		p.request(name, 0)
	}
	slices.Reverse(p.AfterEach)
	slices.Reverse(p.AfterAll)
	s.fixtures[key] = p.Fixtures
	return p.Fixtures
}

// request plans the nearest fixture of a name, from one of the holders on, after those that it asks for.
func (p *plan) request(name string, from int) {
	for at := from; at < len(p.holders); at++ {
		provided := p.providedBy(p.holders[at])
		i := slices.IndexFunc(provided, func(f *fixture) bool { return f.name == name })
		if i < 0 {
			continue
		}
		f := provided[i]
		if slices.Contains(p.planned, f.Method) || len(p.planned) >= maxFixtures {
			return
		}
		p.planned = append(p.planned, f.Method)
		for _, needed := range uses.words(&f.Declaration) {
			if needed == name {
				p.request(needed, at+1) // The one that it overrides.
			} else {
				p.request(needed, 0)
			}
		}
		p.add(f.Method, nil, f.isWide)
		return
	}
}

// add appends teardowns in the order of their set-ups. They are reversed at the end.
func (p *plan) add(setUp, tearDown *ir.Method, isWide bool) {
	before, after := &p.BeforeEach, &p.AfterEach
	if isWide {
		before, after = &p.BeforeAll, &p.AfterAll
	}
	if setUp != nil {
		*before = append(*before, setUp)
		if methods := setUp.Class.Methods; methods[len(methods)-1] != setUp {
			if next := methods[slices.Index(methods, setUp)+1]; tearsDown.on(&next.Declaration) {
				*after = append(*after, next)
			}
		}
	}
	if tearDown != nil {
		*after = append(*after, tearDown)
	}
}

// hook is a pair of functions that is run around tests because of its names.
type hook struct {
	setUp, tearDown string
	isWide          bool
}

var (
	moduleHooks = []hook{{"setUpModule", "tearDownModule", true}, {"setup_module", "teardown_module", true}, {"setup_function", "teardown_function", false}}
	classHooks  = []hook{{"setUpClass", "tearDownClass", true}, {"setup_class", "teardown_class", true}, {ir.Constructor, "", false},
		{"setup_method", "teardown_method", false}, {"setup", "teardown", false}, {"setUp", "tearDown", false}, {"asyncSetUp", "asyncTearDown", false}}
)

func (p *plan) addHooks(holder *ir.Class, isInnermost bool) {
	hooks, functions := classHooks, p.membersOf(holder).functions
	if holder.Is(ir.Namespace) {
		hooks = moduleHooks
	}
	for _, h := range hooks {
		if setUp := functions[h.setUp]; (h.isWide || isInnermost) && (setUp == nil || !provides.on(&setUp.Declaration)) {
			p.add(setUp, functions[h.tearDown], h.isWide)
		}
	}
}
