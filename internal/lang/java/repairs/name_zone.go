package repairs

import (
	"slices"

	"neuroflake/internal/core"
	"neuroflake/internal/lang/java/javaedit"
)

// nameZone names UTC in a call that takes the machine's zone.
var nameZone = repair{"name-zone", []core.Cause{core.Clock}, func(j *job) {
	if j.condition().Zone != "" {
		j.offerNamed(giveZone, "Name the time zone")
	}
}}

func giveZone(p *javaedit.Patch, n *node) {
	offset := func() string { return p.Type(n, "java.time.ZoneOffset") + ".UTC" }
	zone := func() string { return p.Type(n, "java.util.TimeZone") + `.getTimeZone("UTC")` }
	holder := holderOf(n)
	switch count := len(n.Arguments()); {
	case isStaticCall(n, "ZoneId", "systemDefault"), isStaticCall(n, "ZoneOffset", "systemDefault"):
		p.Replace(n, offset())
	case isStaticCall(n, "TimeZone", "getDefault") && !slices.ContainsFunc(holder.Uses(), func(use *node) bool { return use.Parent.Parent.IsCall("setDefault") }):
		p.Replace(n, zone())
	case isStaticCall(n, "Clock", "systemDefaultZone") && n.Receiver() != nil:
		p.Replace(n.Child("name"), "systemUTC")
	case isNow(n) && count == 0 && n.Receiver().Name() != "Instant":
		p.AddArgument(n, -1, offset())
	case (isStaticCall(n, "Calendar", "getInstance") || n.IsNew("GregorianCalendar")) && (count == 0 || count == 1 && isLocale(n.Argument(0))):
		p.AddArgument(n, 0, zone())
	case !n.IsNew("SimpleDateFormat", "GregorianCalendar") || count == 1 && n.IsNew("GregorianCalendar"):
	case slices.ContainsFunc(holder.Uses(), func(use *node) bool { return use.Parent.IsCall("setTimeZone") }):
	case holder != nil && n.Statement() != nil:
		p.InsertAfter(n.Statement(), holder.Name()+".setTimeZone("+zone()+");")
	case holder != nil:
		opening := either(holder.HasModifier("static"), "static {", "{")
		p.InsertAfter(holder.Declaration(), "", opening, "\t"+holder.Name()+".setTimeZone("+zone()+");", "}")
	case n.Statement() != nil && !p.Touches(n):
		name := named(p, n, n.Child("type").Text(), either(n.IsNew("SimpleDateFormat"), "format", "calendar"))
		p.InsertBefore(n.Statement(), name+".setTimeZone("+zone()+");")
		p.Replace(n, name)
	}
}
