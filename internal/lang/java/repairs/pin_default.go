package repairs

import (
	"neuroflake/internal/core"
	"neuroflake/internal/lang/java/javaedit"
)

// pinDefault sets the default locale, the default zone or Joda-Time's clock for a class's tests, and puts it back after each.
// A change of case in production code is not hidden that way, since it is a bug for users too.
var pinDefault = repair{"pin-default", []core.Cause{core.Clock}, func(j *job) {
	switch condition := j.condition(); {
	case condition.Locale != "":
		if !j.changesCaseInProduction() {
			j.offerPinned("Run the tests in a named locale", "Locale", func(p *javaedit.Patch, class *node) (string, string) {
				return swapDefault(p, class, "Locale", ".US")
			})
		}
	case condition.Zone != "":
		j.offerPinned("Run the tests in a named time zone", "TimeZone", func(p *javaedit.Patch, class *node) (string, string) {
			return swapDefault(p, class, "TimeZone", `.getTimeZone("UTC")`)
		})
	case condition.Hold >= 0 && j.File(j.Root.File) != nil && j.File(j.Root.File).Imports("org.joda.time"):
		j.offerPinned("Stop Joda-Time's clock for the tests", "Clock", func(p *javaedit.Patch, class *node) (string, string) {
			utils := p.Type(class, "org.joda.time.DateTimeUtils")
			return utils + ".setCurrentMillisFixed(" + safeMillis + ");", utils + ".setCurrentMillisSystem();"
		})
	}
}}

// swapDefault gives a class a field for the old default, and returns the statements that set the new one and restore the old.
func swapDefault(p *javaedit.Patch, class *node, setting, value string) (set, restore string) {
	typeName, saved := p.Type(class, "java.util."+setting), p.Fresh(class, "original"+setting)
	p.AddField(class, "private "+typeName+" "+saved+";")
	return saved + " = " + typeName + ".getDefault();\n" + typeName + ".setDefault(" + typeName + value + ");", typeName + ".setDefault(" + saved + ");"
}

func (j *job) offerPinned(description, setting string, statements func(p *javaedit.Patch, class *node) (set, restore string)) {
	var classes []*node
	for _, f := range j.failures() {
		classes = append(classes, f.method.Class())
	}
	j.offerEach(classes, func(p *javaedit.Patch, class *node) {
		set, restore := statements(p, class)
		addChore(p, &chore{class: class, when: beforeEach, name: "pin" + setting, lines: []string{set}})
		addChore(p, &chore{class: class, when: afterEach, name: "restore" + setting, lines: []string{restore}})
	}, description)
}
