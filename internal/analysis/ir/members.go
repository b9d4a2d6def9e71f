package ir

import (
	"iter"
	"slices"
)

// maxUnindexed is a judgement: so few members are searched about as fast as a map is asked, and most classes have no more.
const maxUnindexed = 8

// memberIndex finds the members of a large class by name.
type memberIndex struct {
	fields  map[string]*Field
	methods map[string][]*Method
}

func (c *Class) indexMembers() {
	if len(c.Fields) <= maxUnindexed && len(c.Methods) <= maxUnindexed {
		return
	}
	c.index = &memberIndex{make(map[string]*Field, len(c.Fields)), make(map[string][]*Method, len(c.Methods))}
	for _, field := range c.Fields {
		c.index.fields[field.Name] = field
	}
	for _, method := range c.Methods {
		c.index.methods[method.Name] = append(c.index.methods[method.Name], method)
	}
}

// ownField returns the last field of a name that the class itself declares, or nil.
func (c *Class) ownField(name string) *Field {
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
