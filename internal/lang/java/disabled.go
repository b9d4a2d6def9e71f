package java

import (
	"cmp"
	"slices"

	"neuroflake/internal/analysis/ir"
)

// disablerOf says whose @Ignore or @Disabled an annotation is. For any other it returns 0.
func disablerOf(file *ir.File, annotation ir.Annotation) role {
	switch cmp.Or(file.Imports.Of(annotation.Name), annotation.Name) {
	case "org.junit.Ignore":
		return ignoredByJUnit4
	case "org.testng.annotations.Ignore":
		return ignoredByTestNG
	case "org.junit.jupiter.api.Disabled", "Disabled":
		return disabledInJUnit5
	case "Ignore":
		fromJUnit, fromTestNG := slices.Contains(file.Wildcards, "org.junit"), slices.Contains(file.Wildcards, "org.testng.annotations")
		switch {
		case fromJUnit == fromTestNG:
			return ignoredByJUnit4 | ignoredByTestNG
		case fromJUnit:
			return ignoredByJUnit4
		}
		return ignoredByTestNG
	}
	if name := ir.SimpleName(annotation.Name); name == "Ignore" || name == "Disabled" {
		return disabledElsewhere
	}
	return 0
}

// heededBy returns the disablers that keep a framework from running a test. Of an unknown one, any may.
func heededBy(framework string) role {
	switch framework {
	case junit3:
		return 0
	case junit4:
		return ignoredByJUnit4
	case junit5:
		return disabledInJUnit5
	case testNG:
		return ignoredByTestNG | notEnabled
	}
	return disablers
}

// isDisabled reports whether a test never runs, given the roles of its method and of its class.
func isDisabled(test *ir.Test, ofMethod, ofClass role) bool {
	// A class's @Test only stands in for that of a method which has none, and then is part of the method's role.
	ofClass &^= notEnabled
	switch {
	case (ofMethod|ofClass)&heededBy(test.Framework) != 0:
		return true
	case test.Framework == junit3:
		// JUnit 4 looks at a class's @Ignore before it hands the class to the old runner.
		return ofClass&ignoredByJUnit4 != 0
	case test.Framework == junit5:
		return test.Method.Is(ir.Private|ir.Static) || isInner(test.Class) && ofClass&isNested == 0
	}
	return false
}
