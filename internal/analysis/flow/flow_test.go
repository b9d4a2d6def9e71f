package flow

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
)

// The tests build operations by hand, for a made-up language, so nothing that they show can rest on a real one.
const toyLibrary = `class,method,effect
*,nap,sleeps
*,tick,clock
*,bag,hashed
*,spell,exposes-order
*,tidy,sorts
*,same,asserts-equal
*,fork,spawns
*,rejoin,waits
`

type toyDialect struct{ ir.Dialect }

func (toyDialect) TypeOf(ir.OpKind) string                     { return "" }
func (toyDialect) IsNamesake(*ir.File, string, *ir.Class) bool { return false }
func (toyDialect) TypeTraits(string) ir.Traits                 { return 0 }
func (toyDialect) MemberTraits(string) ir.Traits               { return 0 }
func (toyDialect) UnitOf(string) time.Duration                 { return 0 }
func (toyDialect) RelationOf(string) ir.Relation               { return ir.Unrelated }
func (toyDialect) MessageArgument(_ *ir.Method, call *ir.Op, _ string) int {
	return map[uint16]int{3: 3}[call.NumOperands] - 1 // The third of three.
}

// toy is a program with a class of tests and a class Shop.
type toy struct {
	suite, shop *ir.Class
	tests       []ir.Test
	fixtures    ir.Fixtures
}

func newToy() *toy {
	class := func(name string, testCode bool) *ir.Class {
		file := &ir.File{Path: name, Dialect: toyDialect{}, TestCode: testCode, Symbols: []string{""}}
		file.Classes = []*ir.Class{{Declaration: ir.Declaration{Name: name}, File: file}}
		return file.Classes[0]
	}
	p := &toy{suite: class("Suite", true), shop: class("Shop", false)}
	return p
}

// code appends operations to a method, each on a line of its own.
type code struct {
	*ir.Method
	flags ir.Flags
}

func method(class *ir.Class, name string) code {
	m := &ir.Method{Declaration: ir.Declaration{Name: name, Line: 1}, Class: class}
	class.Methods = append(class.Methods, m)
	return code{Method: m}
}

func (p *toy) test() code {
	c := method(p.suite, fmt.Sprint("test", len(p.tests)))
	p.tests = append(p.tests, ir.Test{Class: p.suite, Method: c.Method, Fixtures: &p.fixtures})
	return c
}

func (p *toy) fixture(list *[]*ir.Method) code {
	c := method(p.suite, "fixture")
	*list = append(*list, c.Method)
	return c
}

func (c code) under(flags ir.Flags) code { return code{c.Method, flags} }

func (c code) op(kind ir.OpKind, name string, target ir.Ref, operands ...ir.Ref) ir.Ref {
	file := c.Class.File
	file.Symbols = append(file.Symbols, name)
	c.Ops = append(c.Ops, ir.Op{Kind: kind, Name: ir.Symbol(len(file.Symbols) - 1), Target: target, Flags: c.flags,
		Line: int32(len(c.Ops) + 1), FirstArg: uint32(len(c.Operands)), NumOperands: uint16(len(operands))})
	c.Operands = append(c.Operands, operands...)
	return ir.Ref(len(c.Ops) - 1)
}

func (c code) call(name string, args ...ir.Ref) ir.Ref { return c.op(ir.Call, name, ir.None, args...) }
func (c code) shop() ir.Ref                            { return c.op(ir.Read, "Shop", ir.None) }
func (c code) callShop(name string) ir.Ref             { return c.op(ir.Call, name, c.shop()) }

// expect compares a description of each test's trace with what is wanted.
func (p *toy) expect(t *testing.T, describe func(*Trace) string, want ...string) {
	t.Helper()
	table, err := library.Parse("toy.csv", []byte(toyLibrary))
	if err != nil {
		t.Fatal(err)
	}
	analysis := New(ir.Build([]*ir.File{p.suite.File, p.shop.File}, table), p.tests, table, true)
	var got []string
	for i := range p.tests {
		analysis.Run(i, func(trace *Trace) { got = append(got, strings.TrimSpace(describe(trace))) })
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func asserted(trace *Trace) (text string) {
	names := map[Kinds]string{Clock: "clock", Elapsed: "elapsed", Hashed: "hashed", Unordered: "unordered", Ordered: "ordered"}
	for _, m := range trace.Assertions[0].Input {
		text += fmt.Sprintf("%s %.2f ", names[m.Kind], m.Strength)
	}
	return text
}

func events(trace *Trace) (text string) {
	for e := range trace.Events {
		text = fmt.Sprintf("%s/%d %.2f %v %s", e.Effect, e.Phase, e.Strength, e.At.Callers(), text)
	}
	return text
}

func TestMarksReachAssertions(t *testing.T) {
	t.Parallel()
	p := newToy()
	stamp := method(p.shop, "stamp")
	stamp.op(ir.Return, "", stamp.call("tick"))
	for _, value := range []func(c code) ir.Ref{
		func(c code) ir.Ref { return c.op(ir.Local, "", c.call("tick")) },
		func(c code) ir.Ref { return c.op(ir.Combine, ir.Minus, ir.None, c.call("tick"), c.call("tick")) },
		func(c code) ir.Ref { return c.call("unknown", c.call("tick")) },
		func(c code) ir.Ref { return c.callShop("stamp") },
		func(c code) ir.Ref { return c.call("bag") },
		func(c code) ir.Ref { return c.call("spell", c.call("bag")) },
		func(c code) ir.Ref { return c.call("tidy", c.call("spell", c.call("bag"))) },
	} {
		c := p.test()
		c.call("same", value(c))
	}
	withMessage := p.test()
	withMessage.call("same", ir.None, ir.None, withMessage.call("tick"))
	p.expect(t, asserted, "clock 1.00", "elapsed 1.00", "clock 0.80", "clock 0.96", "hashed 1.00", "unordered 1.00", "ordered 1.00", "")
}

func TestFieldsCarryMarksFromSetUpButNotBetweenTests(t *testing.T) {
	t.Parallel()
	p := newToy()
	setUp := p.fixture(&p.fixtures.BeforeEach)
	setUp.op(ir.Write, "", setUp.op(ir.Read, "start", ir.None), setUp.call("tick"))
	for _, overwrites := range []bool{false, true, false} {
		c := p.test()
		if overwrites {
			c.op(ir.Write, "", c.op(ir.Read, "start", ir.None), c.call("bag"))
		}
		c.call("same", c.op(ir.Read, "start", ir.None))
	}
	p.expect(t, asserted, "clock 1.00", "hashed 1.00", "clock 1.00")
}

func TestEffectsFadeWithDoubtAndDistance(t *testing.T) {
	t.Parallel()
	p := newToy()
	method(p.suite, "helper").call("nap")
	method(p.shop, "near").call("nap")
	method(p.shop, "seldom").under(ir.Guarded).call("nap")
	far := method(p.shop, "far")
	far.call("near")
	far.call("far")
	p.test().call("helper")
	p.test().under(ir.Guarded).call("nap")
	p.test().callShop("near")
	p.test().callShop("seldom")
	p.test().callShop("far")
	p.test().under(ir.Guarded).callShop("near")
	p.expect(t, events, "sleeps/2 1.00 [helper()]", "sleeps/2 0.80 []", "sleeps/2 0.80 [Shop.near()]", "sleeps/2 0.56 [Shop.seldom()]",
		"sleeps/2 0.64 [Shop.far() near()]", "sleeps/2 0.64 [Shop.near()]")
}

func TestPhasesRunInOrder(t *testing.T) {
	t.Parallel()
	p := newToy()
	p.fixture(&p.fixtures.AfterEach).call("rejoin")
	p.fixture(&p.fixtures.BeforeEach).call("fork")
	p.fixture(&p.fixtures.BeforeAll).call("tick")
	p.test().call("nap")
	p.expect(t, events, "clock/0 1.00 [] spawns/1 1.00 [] sleeps/2 1.00 [] waits/3 1.00 []")
}

func TestAheadSeesOnlyWaitsBeforeTheNextAssertion(t *testing.T) {
	t.Parallel()
	p := newToy()
	for _, calls := range []string{"fork same rejoin", "fork rejoin same", "fork fork"} {
		c := p.test()
		for name := range strings.FieldsSeq(calls) {
			c.call(name)
		}
	}
	p.expect(t, func(trace *Trace) (first string) {
		for _, ahead := range trace.Events {
			first = fmt.Sprint(ahead.Assertion != nil, ahead.Waits, ahead.Spawns)
		}
		return first
	}, "true false 0", "true true 0", "false false 1")
}

func TestATaskHoldsTheEventsOfItsLambda(t *testing.T) {
	t.Parallel()
	p := newToy()
	c := p.test()
	c.call("same")
	c.call("fork", c.op(ir.Lambda, "", c.under(ir.Deferred).call("nap")))
	p.expect(t, func(trace *Trace) string {
		task := trace.Tasks[0]
		return fmt.Sprint(task.Start, len(task.Events), task.Events[0].Effect, task.AssertionsBefore)
	}, "spawns 1 sleeps 1")
}
