package released

import (
	"crypto/sha256"
	"fmt"
	"os"
	"testing"
)

// These files stand for what users have stored, and a test beside each opens it. A new
// version of a format gets a new sample; writing an old one anew would hide a break.
func TestStoredSamplesAreNeverRewritten(t *testing.T) {
	var lines []string
	for _, path := range []string{
		"model/testdata/version1.json",
		"model/testdata/version2.json",
		"internal/predict/baseline/testdata/baseline-v1.json",
		"internal/front/cli/testdata/settings-v1.yaml",
		"internal/predict/encoder/testdata/installation-v1/6fbbb06b67ed/manifest.json",
		"internal/track/history/testdata/version1.db",
		"internal/track/history/testdata/version2.db",
		"internal/track/history/testdata/version1.results.gz",
		"internal/track/quarantine/testdata/quarantine-v1.yaml",
		"internal/track/quarantine/testdata/quarantine-v2.yaml",
		"internal/predict/scan/testdata/scan-v1.json",
	} {
		content, err := os.ReadFile("../../../" + path)
		if err != nil {
			t.Fatal(err)
		}
		lines = append(lines, fmt.Sprintf("%s %x", path, sha256.Sum256(content)))
	}
	Check(t, "samples.txt", lines)
}
