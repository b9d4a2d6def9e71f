package neutral

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
	"neuroflake/internal/lang"
	"neuroflake/internal/lang/syntax"
)

var (
	here      = &syntax.Node{Line: 1, EndLine: 1}
	testStyle = &Style{FunctionScope: true, Logging: lang.NameSet("global.print"), Idle: lang.NameSet("time.now")}
)

// source builds a file with less to write than a front end needs.
type source struct{ *Unit }

func newSource(file, space string) source {
	return source{NewUnit(&syntax.File{Root: here}, testStyle, &ir.File{Path: file, Space: space, Dialect: &Dialect{TextType: "str"}}, path.Base(space), lang.Options{AllTokens: true})}
}

func (s source) n(kind Kind, name string, kids ...*Node) *Node {
	return s.Node(kind, name, here, kids...)
}
func (s source) name(name string) *Node             { return s.n(Name, name) }
func (s source) block(kids ...*Node) *Node          { return s.n(Block, "", kids...) }
func (s source) set(name string, value *Node) *Node { return s.n(Assign, "", s.name(name), value) }

func (s source) call(name string, receiver *Node, arguments ...*Node) *Node {
	return s.Call(name, here, receiver, arguments...)
}

func (s source) method(class *ir.Class, name string, statements ...*Node) *ir.Method {
	return s.Method(class, &ir.Method{Declaration: ir.Declaration{Name: name, Modifiers: ir.AnyArity}}, nil, s.block(statements...))
}

func link(t *testing.T, sources ...source) {
	t.Helper()
	table, err := library.Parse("rows", []byte("class,method,effect\ntime,sleep,sleeps\nglobal,sorted,sorts\nenviron,get,gets-global\n"))
	if err != nil {
		t.Fatal(err)
	}
	var files []*ir.File
	for _, s := range sources {
		files = append(files, s.Finish().File)
	}
	ir.BuildIn(ir.Surroundings{Locate: func(_ *ir.File, specifier string) []string { return []string{specifier} }}, files, table)
}

// calls lists each call's name, with its declaring file or else its effect.
func calls(m *ir.Method) (found []string) {
	for i := range m.Ops {
		if op := &m.Ops[i]; op.Kind == ir.Call && m.Link(op).Declared != nil {
			found = append(found, m.Link(op).Declared.Name+" in "+m.Link(op).Declared.Class.File.Path)
		} else if op.Kind == ir.Call {
			found = append(found, m.NameOf(op)+" "+m.Link(op).Effect.String())
		}
	}
	return found
}

func text(m *ir.Method) string {
	tokens, _ := m.Canonical.Unpack()
	var words []string
	for _, token := range tokens {
		words = append(words, m.Class.File.Symbols[token.Text])
	}
	return strings.Join(words, " ")
}

func TestImportsAreFollowedThroughAliasesAndReExports(t *testing.T) {
	cart, index, compat, test := newSource("shop/cart.x", "shop/cart"), newSource("shop/index.x", "shop"), newSource("lib/compat.x", "lib/compat"), newSource("test.x", "test")
	class := cart.Class(nil, ir.Declaration{Name: "Cart"})
	cart.method(class, "total")
	cart.method(cart.File.Namespace, "make", cart.n(Return, "", cart.n(New, "Cart")))
	index.Import("create", "shop/cart", "make")
	compat.Import("pause", "time", "sleep")
	test.Import("build", "shop", "create")
	test.Import("compat", "lib", "compat")
	test.Import("os", "os", "")
	suite := test.Class(nil, ir.Declaration{Name: "Suite"})
	test.method(suite, "sorted")
	test.method(suite, "setUp", test.n(Assign, "", test.n(Member, "cart", test.n(This, "")), test.call("build", nil)))
	m := test.method(suite, "test", test.call("total", test.n(Member, "cart", test.n(This, ""))), test.call("pause", test.name("compat")),
		test.call("sorted", nil), test.call("sorted", test.n(This, "")), test.call("get", test.n(Member, "environ", test.name("os"))))
	link(t, cart, index, compat, test)
	want := []string{"total in shop/cart.x", "pause sleeps", "sorted sorts", "sorted in test.x", "get gets-global"}
	if got := calls(m); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFilesOfOnePackageSeeEachOther(t *testing.T) {
	a, b, c := newSource("p/a.x", "p"), newSource("p/b.x", "p"), newSource("p/c.x", "p")
	a.method(a.Class(nil, ir.Declaration{Name: "server", Modifiers: ir.Partial | ir.Implicit}), "stop")
	b.method(b.Class(nil, ir.Declaration{Name: "server", Modifiers: ir.Partial}), "start")
	b.method(b.File.Namespace, "helper")
	m := c.method(c.File.Namespace, "test", c.set("s", c.n(New, "server")), c.call("start", c.name("s")), c.call("stop", c.name("s")), c.call("helper", nil))
	link(t, a, b, c)
	if got, want := calls(m), []string{"start in p/b.x", "stop in p/a.x", "helper in p/b.x"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestACycleOfReExportsEnds(t *testing.T) {
	a, b := newSource("a.x", "a"), newSource("b.x", "b")
	a.ImportAll("b")
	b.ImportAll("a")
	m := a.method(a.File.Namespace, "test", a.call("missing", nil))
	link(t, a, b)
	if got := calls(m); !slices.Equal(got, []string{"missing none"}) {
		t.Errorf("got %q", got)
	}
}

func TestIdleCodeAndNamesLeaveNoTrace(t *testing.T) {
	sleep := func(s source) *Node { return s.call("sleep", s.name("time"), s.Number("1", here)) }
	for name, idle := range map[string]func(s source) *Node{
		"false branch": func(s source) *Node { return s.n(If, "", s.Number(ir.False, here), sleep(s)) },
		"false flag": func(s source) *Node {
			return s.block(s.set("on", s.n(Operator, ">", s.Number("1", here), s.Number("2", here))), s.n(Loop, "", s.name("on"), sleep(s)))
		},
		"no elements": func(s source) *Node { return s.n(Each, "", s.n(Operator, ir.List), sleep(s), s.name("i")) },
		"no passes": func(s source) *Node {
			return s.block(s.set("i", s.Number("0", here)),
				s.n(Loop, "", s.n(Operator, "<", s.name("i"), s.Number("0", here)), sleep(s), s.n(Assign, "+", s.name("i"), s.Number("1", here))))
		},
		"idle handler":    func(s source) *Node { return s.n(Try, "", s.set("x", s.Number("1", here)), nil, sleep(s)) },
		"unused function": func(s source) *Node { return s.set("f", s.n(Function, "", sleep(s))) },
		"logged clock": func(s source) *Node {
			return s.block(s.set("t", s.call("now", s.name("time"))), s.call("print", nil, s.n(Operator, ir.Plus, s.Text("at ", here), s.name("t"))))
		},
	} {
		s := newSource("t.x", "t")
		s.Import("time", "time", "")
		s.Import("nap", "time", "sleep")
		m := s.method(s.File.Namespace, "test", idle(s), s.set(name, s.call("make", nil)), s.call("nap", nil, s.name(name)), s.n(Return, ""), sleep(s))
		s.Finish()
		if got, want := text(m), "{ v = make ( ) ; time . sleep ( v ) ; return }"; got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestDeferredCallsRunLastWithTheirEarlierArguments(t *testing.T) {
	s := newSource("t.x", "t")
	m := s.method(s.File.Namespace, "test", s.n(Defer, "", s.call("restore", nil, s.call("save", nil))), s.n(Defer, "", s.call("stop", nil)), s.call("work", nil))
	s.Finish()
	var got []string
	for i := range m.Ops {
		if op := &m.Ops[i]; op.Kind == ir.Call {
			got = append(got, fmt.Sprint(m.NameOf(op), " ", op.Flags&ir.Cleanup != 0))
		}
	}
	if want := []string{"save false", "work false", "stop true", "restore true"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnOuterNameIsWrittenAndNotDeclared(t *testing.T) {
	s := newSource("t.x", "t")
	field := s.Field(s.File.Namespace, ir.Declaration{Name: "count"}, "", here, s.Number("0", here))
	global := s.method(s.File.Namespace, "global", s.n(Outer, "count"), s.set("count", s.Number("1", here)))
	shadow := s.method(s.File.Namespace, "shadow", s.set("count", s.Number("1", here)))
	link(t, s)
	for m, want := range map[*ir.Method]bool{global: true, shadow: false, s.File.Namespace.StaticInit: true} {
		if got := slices.ContainsFunc(m.Ops, func(op ir.Op) bool { return op.Kind == ir.Write && m.LinkAt(op.Target).Field == field }); got != want {
			t.Errorf("%s writes the field: %t, want %t", m.Name, got, want)
		}
	}
}
