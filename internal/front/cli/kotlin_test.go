package cli

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"neuroflake/internal/predict/scan"
	"neuroflake/internal/testutil/tier"
	"neuroflake/internal/track/testreport"
)

func TestKotlinIDsAreThoseOfMaven(t *testing.T) {
	t.Parallel()
	tier.Second(t, "sh", "mvn")
	tier.Long(t)
	dir := t.TempDir()
	shellIn(t, dir, 0, fmt.Sprintf("cp -r '%[1]s/pom.xml' '%[1]s/src' . && cp -r '%[2]s' src/test/kotlin",
		must(filepath.Abs("../../../examples/kotlin")), must(filepath.Abs("../../lang/kotlin/testdata/listed"))))
	shellIn(t, dir, 0, "mvn -B -q test -Dmaven.test.failure.ignore")
	reported := map[string]bool{}
	for _, path := range must(filepath.Glob(filepath.Join(dir, "target/surefire-reports/TEST-*.xml"))) {
		for _, test := range must(testreport.ReadFile(path)).Tests {
			reported[test.ID] = true
		}
	}
	var scanned scan.Document
	if err := json.Unmarshal([]byte(shellIn(t, dir, 0, "neuroflake scan --format json")), &scanned); err != nil || len(scanned.Tests) != 34 {
		t.Fatalf("%d tests, %v", len(scanned.Tests), err)
	}
	for _, test := range scanned.Tests {
		// This Surefire writes braces for brackets, and leaves out the containers that Gradle reports as tests.
		if !reported[strings.NewReplacer("(", "{", ")", "}").Replace(test.ID)] && test.ID != "listed.ShouldTest#a container without tests" {
			t.Errorf("no report has %s", test.ID)
		}
	}
}
