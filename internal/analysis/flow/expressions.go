package flow

import (
	"strconv"
	"strings"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
)

func (f *frame) literal(file *ir.File, op *ir.Op) (v value) {
	text := file.Symbols[op.Name]
	if op.Kind == ir.Number {
		if len(text) == 4 || len(text) == 5 {
			if port, err := strconv.Atoi(text); err == nil && 1024 <= port && port <= 65535 {
				return f.marked(nil, portNumber)
			}
		}
		return nil
	}
	switch {
	case isRemoteAddress(text):
		v = f.marked(v, remoteAddress)
	case hasLocalPort(text):
		v = f.marked(v, portNumber)
	case text != "" && !strings.ContainsAny(text, " {<"):
		v = f.marked(v, fixedPath)
	}
	v = f.markedAt(v, objectText, objectTextStrength(text))
	if v.has(objectText) || hasSeveralEntries(text) {
		v = f.marked(v, composite)
	}
	return v
}

func isRemoteAddress(text string) bool {
	if strings.HasPrefix(text, "www.") {
		return true
	}
	scheme, rest, ok := strings.Cut(text, "://")
	if !ok || scheme != "http" && scheme != "https" && scheme != "ftp" && scheme != "ws" && scheme != "wss" {
		return false
	}
	host := rest[:strings.IndexAny(rest+"/", "/:?")]
	return strings.Contains(host, ".") && !strings.HasPrefix(host, "127.") && host != "0.0.0.0"
}

func hasLocalPort(text string) bool {
	for _, host := range []string{"localhost:", "127.0.0.1:"} {
		if _, port, ok := strings.Cut(text, host); ok && port != "" && '1' <= port[0] && port[0] <= '9' {
			return true
		}
	}
	return false
}

// objectTextStrength recognises text with two or more named members. JSON is
// mostly written by a serialiser; query strings and toString output, by hand.
func objectTextStrength(text string) float32 {
	switch {
	case len(text) < len("a=1&b=2"):
		return 0
	case strings.Count(text, `":`)+strings.Count(text, `" :`)+strings.Count(text, `':`) >= 2:
		return 1
	case strings.Count(text, "=") >= 2 && strings.ContainsAny(text, `,&;<`),
		strings.Count(text, ":") >= 2 && strings.Contains(text, "{") && strings.Contains(text, ","):
		return 0.5
	}
	return 0
}

func hasSeveralEntries(text string) bool {
	return len(text) > 2 && (strings.ContainsAny(text[1:len(text)-1], ",;|") || strings.Contains(text[:len(text)-2], `\n`) || strings.Contains(text, "><"))
}

func (f *frame) combine() value {
	all := f.operands()
	switch f.name() {
	case "-":
		if args := f.method.Args(f.op); len(args) == 2 && f.valueOf(args[0]).has(clock) && f.valueOf(args[1]).has(clock) {
			all = all.turned(1<<clock, elapsed)
		}
		return all.only(dataKinds &^ (1 << portNumber))
	case "+":
		return all.only(orderKinds|dataKinds).turned(1<<hashed, order)
	case "+=":
		if f.accumulatesText() {
			return all.only(orderKinds|dataKinds).turned(1<<hashed|1<<element, order)
		}
		return all.only(dataKinds)
	case "{}":
		if f.op.NumOperands >= 2 {
			all = f.marked(all, composite)
		}
		return all
	case "?", "[]":
		return all
	case "!", "&&", "||", "==":
		return all.only(orderKinds | dataKinds)
	}
	return all.only(dataKinds &^ (1 << portNumber))
}

// accumulatesText tells `text += x`, which depends on order, from `sum += x`.
func (f *frame) accumulatesText() bool {
	left := f.method.Args(f.op)[0]
	return left != ir.None && f.method.Link(&f.method.Ops[left]).Type.Name == "String"
}

func (f *frame) iterate() value {
	container := f.target()
	// A lambda's parameter is only presumed to be an element.
	if f.name() == "" {
		f.recordIteration(container)
	}
	return container.only(1<<hashed|1<<order|dataKinds|1<<thread|1<<pending).turned(1<<hashed|1<<order, element)
}

func (f *frame) recordIteration(container value) {
	if m, ok := container.find(hashed); ok {
		f.record(library.ExposesOrder, container)
		f.events[len(f.events)-1].strength *= m.strength
	}
}

func (f *frame) read() value {
	link := f.link()
	if link.IsClass {
		return nil
	}
	v := f.target().only(dataKinds | partKinds | 1<<element | 1<<mock)
	switch field := link.Field; {
	case field == nil && isTimeUnit(f.name()):
		return f.marked(nil, duration)
	case field == nil && f.op.Target == ir.None:
		return f.unbound[f.name()]
	case field == nil:
		return v
	case field.Constant != nil:
		f.report.useField(field)
		return f.literal(field.Class.File, field.Constant)
	default:
		return f.readField(field, v)
	}
}

func isTimeUnit(name string) bool {
	switch name {
	case "NANOSECONDS", "MICROSECONDS", "MILLISECONDS", "SECONDS", "MINUTES":
		return true
	}
	return false
}

func (f *frame) readField(field *ir.Field, v value) value {
	f.report.useField(field)
	known, ok := f.fields[field]
	if !ok {
		known = f.initial[field]
	}
	v = f.declaredAs(v.merge(known, allKinds, 1))
	if field.Mock {
		v = f.marked(v, mock)
	}
	if field.Managed {
		return f.marked(v, temporary)
	}
	if f.mutable[field] {
		at := f.here()
		at.state = state{field: field}
		if f.op.Flags&ir.Assigned == 0 {
			f.access(reads, at.state, at, 1)
		}
		return v.only(^partKinds).with(mark{kind: shared, origin: at, strength: 1})
	}
	if f.op.Target == ir.None && !field.Is(ir.Static) {
		v = f.marked(v, own)
	}
	return v
}

func (f *frame) write() {
	target := &f.method.Ops[f.op.Target]
	assigned := f.operands()
	f.store(target, assigned)
	link := f.method.Link(target)
	switch {
	case f.method == f.method.Class.StaticInit:
	case link.Field == nil && target.Target != ir.None && f.method.Link(&f.method.Ops[target.Target]).IsClass:
		f.access(writes, state{name: link.Owner + "." + f.method.NameOf(target)}, f.here(), 1)
	case f.mutable[link.Field] && f.initialisesLazily():
		f.access(writes, state{field: link.Field}, f.here(), lazyWrite)
	default:
		f.mutate(f.target(), writes)
	}
}

// lazyWrite is the weight of filling a cache or singleton on first use, which seldom changes what others see.
const lazyWrite = 0.2

func (f *frame) initialisesLazily() bool {
	assigned := source(f.method, f.method.Args(f.op)[0])
	return f.op.Flags&ir.Guarded != 0 && assigned != nil && (assigned.Kind == ir.New || assigned.Kind == ir.Call)
}

// store remembers the value of the field that a Read names, for the rest of the run.
func (f *frame) store(read *ir.Op, v value) {
	v = v.only(^partKinds)
	if field := f.method.Link(read).Field; field != nil {
		f.fields[field] = v
	} else if read.Target == ir.None {
		f.unbound[f.method.NameOf(read)] = v
	}
}
