package python_test

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"neuroflake/features"
	"neuroflake/internal/testutil/archivetest"
	"neuroflake/internal/testutil/tier"
	"neuroflake/internal/track/testreport"
)

func listing(tests []*features.Test) (lines []string) {
	for _, test := range tests {
		line := test.ID
		if test.Disabled {
			line += " disabled"
		}
		if test.Parameterized {
			line += " parameterized"
		}
		lines = append(lines, line)
	}
	slices.Sort(lines)
	return lines
}

// The comment of each archive lists its tests.
func TestDiscovery(t *testing.T) {
	t.Parallel()
	archivetest.Each(t, "discovery", func(t *testing.T, archive *txtar.Archive) {
		want := slices.Sorted(strings.SplitSeq(strings.TrimSpace(string(archive.Comment)), "\n"))
		if got := listing(archivetest.Analyse(t, archive)); !slices.Equal(got, want) {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	})
}

func TestIDsAreThoseOfPytestsReport(t *testing.T) {
	t.Parallel()
	pytest, _ := filepath.Abs("../../../.tools/runners/venv/bin/pytest")
	tier.Second(t, pytest)
	archivetest.Each(t, "discovery", func(t *testing.T, archive *txtar.Archive) {
		run := exec.Command(pytest, "--junitxml=report.xml")
		run.Dir = archivetest.Unpack(t, archive)
		output, _ := run.CombinedOutput() // Without a plugin for it, the async test fails.
		report, err := testreport.ReadFile(filepath.Join(run.Dir, "report.xml"))
		if err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		var reported, found []string
		for _, test := range report.Tests {
			reported = append(reported, test.ID)
		}
		for _, test := range archivetest.Analyse(t, archive) {
			found = append(found, test.ID)
		}
		slices.Sort(found)
		if slices.Sort(reported); !slices.Equal(found, slices.Compact(reported)) {
			t.Errorf("found    %q\nreported %q", found, reported)
		}
	})
}

func TestOneFileWithoutItsProject(t *testing.T) {
	t.Parallel()
	tests, err := features.Extract("t/unit/test_chain.py", []byte("class test_chain:\n    def test_link(self):\n        pass\n"), features.Options{})
	if got := listing(tests); err != nil || !slices.Equal(got, []string{"t.unit.test_chain.test_chain#test_link"}) {
		t.Errorf("got %q, %v", got, err)
	}
}
