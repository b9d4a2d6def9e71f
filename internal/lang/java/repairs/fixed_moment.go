package repairs

import (
	"neuroflake/internal/core"
	"neuroflake/internal/lang/java/javaedit"
)

// fixedMoment gives a test a constant where it took the present only to have some date or time.
// It is not for a test that fails between its read and one of production code, which would move away from the constant.
var fixedMoment = repair{"fixed-moment", []core.Cause{core.Clock}, func(j *job) {
	if !j.isOfClock() || j.condition().Hold < 0 || j.isInProduction(j.Root) || j.condition().Hold > 0 && j.productionReadsClock() {
		return
	}
	// Any time that production code takes is after a constant, so a comparison with one could not fail.
	isFree := func(read *node) bool {
		return !measuresTime(read) && (len(comparedWith(read)) == 0 || !j.productionReadsClock())
	}
	for _, reads := range [][]*node{clockReadsIn(j.StatementAt(j.Root)), clockReadsIn(j.scopes()...)} {
		j.offerEach(those(reads, isFree), func(p *javaedit.Patch, read *node) {
			calendar := func() string {
				return "new " + p.Type(read, "java.util.GregorianCalendar") + "(2024, " + p.Type(read, "java.util.Calendar") + ".JUNE, 12, 12, 0)"
			}
			switch class := typeOfRead(read); {
			case isNow(read) && len(read.Arguments()) == 1 && class == "ZonedDateTime":
				p.Replace(read, class+".of(2024, 6, 12, 12, 0, 0, 0, "+read.Argument(0).Code()+")")
			case isNow(read):
				p.Replace(read, read.Receiver().Text()+"."+safeValues[class])
			case class == "long":
				p.Replace(read, safeMillis)
			case class == "Calendar" || class == "GregorianCalendar":
				if len(read.Arguments()) == 0 {
					p.Replace(read, calendar())
				}
			default:
				p.Replace(read, "new "+class+"("+safeMillis+")")
			}
		}, "Use a fixed moment in place of the present")
	}
}}
