package repairs

import (
	"regexp"
	"strings"

	"neuroflake/internal/core"
	"neuroflake/internal/lang/java/javaedit"
)

// nameLocale names the locale in a call that takes the machine's.
var nameLocale = repair{"name-locale", []core.Cause{core.Clock}, func(j *job) {
	if j.condition().Locale != "" {
		j.offerNamed(giveLocale, "Name the locale")
	}
}}

// offerNamed changes the root cause's statement. A second patch changes the like calls in the tests, or in the production class.
func (j *job) offerNamed(change func(*javaedit.Patch, *node), description string) {
	root := j.StatementAt(j.Root)
	atRoot := j.callsAt(j.Root)
	for _, name := range root.Find("identifier") {
		atRoot = append(atRoot, callsIn(name.Variable().Values()...)...) // A formatter may be made far from its use.
	}
	j.offerEach(atRoot, change, description)
	j.offerEach(append(those(atRoot, func(n *node) bool { return n.File.IsTest() }), callsIn(j.scopes()...)...), change, description)
	if j.isInProduction(j.Root) {
		j.offerEach(append(atRoot, callsIn(root.Class())...), change, description)
	}
}

func isLocale(n *node) bool {
	return typeIs(n, "Locale") || n.Receiver().Name() == "Locale" || nameHas(n, "locale")
}

// formatsLocally reports whether a format has a conversion that a locale can change.
func formatsLocally(format *node) bool {
	text := textOf(format)
	return text == "" || localConversion.MatchString(text)
}

var localConversion = regexp.MustCompile(`%[-#+ 0,(<\d$.]*[defgEGStT]`)

func giveLocale(p *javaedit.Patch, n *node) {
	locale := func(name string) string { return p.Type(n, "java.util.Locale") + "." + name }
	switch count := len(n.Arguments()); {
	case n.Callee() != nil || isLocale(n.Argument(0)) || isLocale(n.Argument(-1)):
	case n.IsCall("toLowerCase", "toUpperCase") && count == 0:
		p.AddArgument(n, -1, locale("ROOT"))
	case (isStaticCall(n, "String", "format") || n.IsCall("printf")) && formatsLocally(n.Argument(0)):
		p.AddArgument(n, 0, locale("ROOT"))
	case n.IsCall("formatted") && formatsLocally(n.Receiver()):
		p.Replace(n, "String.format("+strings.Join(append([]string{locale("ROOT"), n.Receiver().Unwrapped().Code()}, codesOf(n.Arguments())...), ", ")+")")
	case n.IsNew("DecimalFormat") && count == 1:
		p.AddArgument(n, -1, p.Type(n, "java.text.DecimalFormatSymbols")+".getInstance("+locale("ROOT")+")")
	// The root locale has no names of months, and no currency.
	case n.IsNew("SimpleDateFormat", "MessageFormat") && count == 1, n.IsNew("DecimalFormatSymbols", "DateFormatSymbols") && count == 0,
		isStaticCall(n, "DateTimeFormatter", "ofPattern") && count == 1, isStaticCall(n, "Calendar", "getInstance"), isStaticCall(n, "Collator", "getInstance"),
		isStaticCall(n, "NumberFormat", "getInstance", "getNumberInstance", "getIntegerInstance", "getPercentInstance", "getCurrencyInstance"),
		isStaticCall(n, "DateFormat", "getDateInstance", "getTimeInstance") && count == 1, isStaticCall(n, "DateFormat", "getDateTimeInstance") && count == 2:
		p.AddArgument(n, -1, locale("US"))
	case isStaticCall(n, "DateTimeFormatter", "ofLocalizedDate", "ofLocalizedTime", "ofLocalizedDateTime") && !n.Parent.IsCall("withLocale"):
		p.Wrap(n, "", ".withLocale("+locale("US")+")")
	case n.IsNew("Scanner") && !n.Parent.IsCall("useLocale"):
		p.Wrap(n, "", ".useLocale("+locale("ROOT")+")")
	}
}
