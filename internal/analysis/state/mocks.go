package state

import (
	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/analysis/library"
)

func (f *frame) interception(class string) place {
	return place{root: f.root(root{kind: mockRoot, name: "the mock of " + class})}
}

// intercept opens a mock of a class's static methods or constructors, which fails if one is open.
func (f *frame) intercept() value {
	if patch, ok := f.patch(); ok {
		return patch
	}
	class := f.arg(0).constant
	if class == nil || class.kind != ir.ClassLiteral {
		return value{traits: isMock}
	}
	at := f.interception(ir.SimpleName(class.text))
	f.fail(f.read(at, variable).all())
	f.write(write{Access: f.access(at, variable), chosen: true})
	return value{place: at}
}

func (f *frame) callInterception(mock value) value {
	if f.link.Use == library.Releases {
		f.release(mock)
	} else if mock.constant != nil && (f.link.Effect == library.Starts || f.link.Effect == library.Mocks) {
		f.startPatch(mock)
	}
	return value{traits: isMock}
}

func (f *frame) release(mock value) {
	f.write(write{Access: f.access(place{root: mock.root}, variable), change: restores})
}

// readInterception returns the origins that a call has because some test mocks its class.
func (f *frame) readInterception() origins {
	class, isStatic := f.link.Owner, f.op.Target != ir.None && f.method.LinkAt(f.op.Target).IsClass
	if method := f.link.Declared; method != nil {
		class, isStatic = method.Class.Name, method.Is(ir.Static)
	}
	if (isStatic || f.op.Kind == ir.New) && f.intercepted[class] {
		return f.read(f.interception(class), variable)
	}
	return f.readPatch(class)
}

// resetMocks forgets the calls of the mocks that are given, or with none, closes every interception.
func (f *frame) resetMocks() {
	for i := range int(f.op.NumOperands) {
		f.ownWrite(f.arg(i).place, contents, restores, value{})
	}
	for i := 0; i < len(f.writes) && f.op.NumOperands == 0; i++ {
		if w := &f.writes[i]; w.root.kind == mockRoot {
			w.undone = afterTest
		}
	}
}

// verify checks the calls that a shared mock has seen. Unless it wants none, the test has made one too.
func (f *frame) verify(mock value, method key) {
	if !mock.isShared() || mock.root.kind == mockRoot {
		return
	}
	f.reached(f.read(mock.place, method).data, isAsserted, mock.expects)
	if mock.expects != absence {
		f.write(write{Access: f.access(mock.place, method), change: counts, chosen: true})
	}
}
