package buildtool

import (
	"path/filepath"
	"regexp"
	"strings"

	"neuroflake/internal/core"
)

var (
	javaName  = regexp.MustCompile(`^[\pL_$][\pL\pN_$]*$`)
	javaClass = regexp.MustCompile(`^[\pL_$][\pL\pN_$]*(?:\.[\pL_$][\pL\pN_$]*)*$`)
)

// jvmTarget returns the class of a test, and its method unless only the whole class can be chosen.
func jvmTarget(test Test) (class, method string) {
	class, method = core.SplitID(test.ID)
	if end := strings.IndexAny(class, "(["); end > 0 {
		class, method = class[:end], ""
	}
	if !javaClass.MatchString(class) {
		// A display name, or a feature of Cucumber. The file is named after the class that ran it.
		class, method = strings.TrimSuffix(strings.TrimPrefix(filepath.Base(test.Report), "TEST-"), ".xml"), ""
	}
	if test.Case != "" || test.Namesake || test.NeedsClass || !javaName.MatchString(method) {
		method = ""
	}
	return class, method
}
