package ir

import (
	"slices"

	"neuroflake/internal/base/parallel"
)

// maxInferences is how many declarations without a type one is carried through. It is a judgement:
// enough for a fixture's field that is set from a factory, which returns what another one makes.
const maxInferences = 3

// inferTypes gives untyped fields and results the type of what they are set to, and links again the files that use them.
func (p *Program) inferTypes(pool *linkPool) {
	for range maxInferences {
		typed := make([][]*Declaration, len(p.Files))
		parallel.For(len(p.Files), func(i int) {
			if file := p.Files[i]; file.Namespace != nil && file.callGetters() {
				p.linkFile(file, pool)
			}
		})
		parallel.For(len(p.Files), func(i int) { typed[i] = p.Files[i].inferTypes() })
		changed := map[*Declaration]bool{}
		for _, declaration := range slices.Concat(typed...) {
			changed[declaration] = true
		}
		if len(changed) == 0 {
			return
		}
		parallel.For(len(p.Files), func(i int) {
			if slices.ContainsFunc(p.Files[i].links, func(l *Link) bool {
				return l.Field != nil && changed[&l.Field.Declaration] || l.Declared != nil && changed[&l.Declared.Declaration]
			}) {
				p.linkFile(p.Files[i], pool)
			}
		})
	}
}

// inferTypes changes only the file's own declarations, and returns them.
func (f *File) inferTypes() (typed []*Declaration) {
	if f.Namespace == nil {
		return nil
	}
	infer := func(m *Method, value Ref, t *Type, of *Declaration) {
		if value == None || t.Name != "" {
			return
		}
		if given := m.LinkAt(value); given.Type.Name != "" && !given.IsClass {
			*t, typed = given.Type, append(typed, of)
			t.Exact = false
		}
	}
	for _, class := range f.Classes {
		for m := range class.Bodies {
			for i := range m.Ops {
				switch op := &m.Ops[i]; op.Kind {
				case Return:
					infer(m, op.Target, &m.Result, &m.Declaration)
				case Write:
					if field := m.LinkAt(op.Target).Field; field != nil && field.Class.File == f {
						infer(m, m.Args(op)[0], &field.Type, &field.Declaration)
					}
				}
			}
		}
	}
	return typed
}
