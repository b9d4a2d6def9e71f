package repairs

import "neuroflake/internal/lang/java/javaedit"

// reflectiveReset reaches a private static field that nothing else can reset. It comes last, as a rename breaks it unseen.
var reflectiveReset = repair{"reflective-reset", stateCauses, func(j *job) {
	s := j.state()
	for _, at := range j.resets(s) {
		j.offerChores(at, "reset"+s.noun, "Reset "+s.name+" by reflection", func(p *javaedit.Patch, c *chore) bool {
			if s.field == nil || s.field.IsVisibleIn(c.class) {
				return false
			}
			field := p.Fresh(c.class, "field")
			c.throws = true
			c.do(p.Type(c.class, "java.lang.reflect.Field")+" "+field+" = "+p.ClassName(c.class, s.owner)+`.class.getDeclaredField("`+s.member+`");`, field+".setAccessible(true);")
			if emptying := emptyingOf(p, c, s.field); emptying != "" && s.field.Child("value") != nil {
				typeName := p.TypeFrom(c.class, s.field.File, javaedit.BareType(s.field.Type()))
				c.do("((" + typeName + wildcardsFor(s.field.Type(), emptying) + ") " + field + ".get(null))" + emptying)
				return true
			}
			first, isKnown := firstValueOf(p, c, s.field)
			c.do(field + ".set(null, " + first + ");")
			return isKnown && !s.field.HasModifier("final")
		})
	}
}}

// wildcardsFor keeps a cast from being raw, unless the call needs to pass a value.
func wildcardsFor(written, call string) string {
	if call == ".set(null);" || call == ".clear();" || call == ".remove();" {
		return map[int]string{1: "<?>", 2: "<?, ?>"}[len(javaedit.TypeArguments(written))]
	}
	return ""
}
