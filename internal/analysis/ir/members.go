package ir

import (
	"cmp"
	"iter"
	"maps"
	"slices"
)

// maxUnindexed is a judgement: so few members are searched about as fast as a map is asked, and most classes have no more.
const maxUnindexed = 8

// memberIndex finds the members of a large class by name.
type memberIndex struct {
	fields  map[string]*Field
	methods map[string][]*Method
	classes map[string]*Class // Only for the parts of a namespace.
}

func (c *Class) indexMembers() {
	if len(c.Fields) <= maxUnindexed && len(c.Methods) <= maxUnindexed {
		return
	}
	c.index = &memberIndex{fields: make(map[string]*Field, len(c.Fields)), methods: make(map[string][]*Method, len(c.Methods))}
	c.index.add(c)
}

func (x *memberIndex) add(c *Class) {
	for _, field := range c.Fields {
		x.fields[field.Name] = field
	}
	for _, method := range c.Methods {
		x.methods[method.Name] = append(x.methods[method.Name], method)
	}
}

// joinMembers lets each part find, after its own members, those of the others.
func joinMembers(parts []*Class) {
	whole := &memberIndex{map[string]*Field{}, map[string][]*Method{}, map[string]*Class{}}
	for _, part := range parts {
		whole.add(part)
		maps.Copy(whole.classes, part.nested)
		part.whole = whole
	}
}

func (c *Class) addNested(class *Class) {
	if c.nested == nil {
		c.nested = map[string]*Class{}
	}
	c.nested[class.Name] = cmp.Or(class.mainPart, class)
}

// ownField returns the last field of a name that the class itself declares, or nil.
func (c *Class) ownField(name string) *Field {
	if field := c.fieldOfPart(name); field != nil || c.whole == nil {
		return field
	}
	return c.whole.fields[name]
}

func (c *Class) fieldOfPart(name string) *Field {
	if c.index != nil {
		return c.index.fields[name]
	}
	for _, field := range slices.Backward(c.Fields) {
		if field.Name == name {
			return field
		}
	}
	return nil
}

// ownMethods yields the first limit methods of a name that the class itself declares.
func (c *Class) ownMethods(name string, limit int) iter.Seq[*Method] {
	return func(yield func(*Method) bool) {
		methods, left := c.Methods, limit
		if c.index != nil {
			methods = c.index.methods[name]
		}
		if c.whole != nil && !slices.ContainsFunc(methods, func(m *Method) bool { return m.Name == name }) {
			methods = c.whole.methods[name]
		}
		for _, method := range methods {
			if method.Name != name {
				continue
			}
			if left == 0 || !yield(method) {
				return
			}
			left--
		}
	}
}
