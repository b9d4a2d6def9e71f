package python

import "neuroflake/internal/analysis/ir"

// settleAttributes decides what only the whole program shows. A variable of a class that is assigned through an object
// is a default for each object's own, and one that is only ever set to one literal is a constant.
func settleAttributes(files []*ir.File) {
	values := map[*ir.Field]*ir.Op{} // Nil for one that is no constant.
	for _, file := range files {
		for _, class := range file.Classes {
			for method := range class.Bodies {
				for i := range method.Ops {
					if op := &method.Ops[i]; op.Kind == ir.Write {
						noteWrite(method, op, values)
					} else if op.Kind == ir.Call || op.Kind == ir.New {
						notePassedDefaults(op, method.Link(op).Declared)
					}
				}
			}
		}
	}
	for field, value := range values {
		if value != nil && field.Is(ir.Final) {
			field.Constant = new(*value)
		}
	}
}

func noteWrite(method *ir.Method, write *ir.Op, values map[*ir.Field]*ir.Op) {
	target := &method.Ops[write.Target]
	field := method.Link(target).Field
	if field == nil {
		return
	}
	if target.Target == ir.None && !method.Is(ir.Static) || target.Target != ir.None && !method.LinkAt(target.Target).IsClass {
		if !field.Class.Is(ir.Namespace) && !provides.on(&method.Declaration) {
			field.Modifiers &^= ir.Static
		}
	}
	_, isRepeat := values[field]
	value := method.Source(method.Args(write)[0])
	if isRepeat || !method.IsStaticInit() {
		field.Modifiers &^= ir.Final
	}
	if value != nil && value.Kind != ir.Text && value.Kind != ir.Number {
		value = nil
	}
	values[field] = value
}
