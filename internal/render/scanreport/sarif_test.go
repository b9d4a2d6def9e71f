package scanreport

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"neuroflake/internal/predict/scan"
)

func TestSARIFMatchesItsSchema(t *testing.T) {
	t.Parallel()
	const path = "../../../.tools/sarif-2.1.0.json"
	if _, err := os.Stat(path); err != nil && os.Getenv("NEUROFLAKE_TEST_ALL") == "" {
		t.Skip("no schema: run scripts/setup/ci-formats.sh")
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile(path)
	check(t, err)
	validate := func(text string) error {
		return schema.Validate(must(jsonschema.UnmarshalJSON(strings.NewReader(text))))
	}
	for _, r := range []*Report{sample(t), hostileSample(t), {Document: &scan.Document{}, Locator: scan.NewLocator()}} {
		check(t, validate(render(t, r, "sarif")))
	}
	if validate(strings.Replace(render(t, sample(t), "sarif"), `"startLine"`, `"firstLine"`, 1)) == nil {
		t.Error("the schema accepts a wrong document")
	}
}

func TestSARIFHasWhatGitHubNeeds(t *testing.T) {
	t.Parallel()
	type text struct{ Text string }
	var log struct {
		Runs []struct {
			Tool struct {
				Driver struct {
					Rules []struct {
						ID                                      string
						ShortDescription, FullDescription, Help text
					}
				}
			}
			Results []struct {
				RuleID              string
				RuleIndex           int
				PartialFingerprints map[string]string
				Locations           []struct {
					PhysicalLocation struct {
						ArtifactLocation struct{ URI string }
						Region           struct{ StartLine int }
					}
				}
			}
		}
	}
	r := sample(t)
	check(t, json.Unmarshal([]byte(render(t, r, "sarif")), &log))
	run := log.Runs[0]
	if len(run.Results) != r.Summary.Findings {
		t.Fatalf("%d results for %d findings", len(run.Results), r.Summary.Findings)
	}
	for _, result := range run.Results {
		rule, at := run.Tool.Driver.Rules[result.RuleIndex], result.Locations[0].PhysicalLocation
		if rule.ID != result.RuleID || rule.ShortDescription.Text == "" || rule.FullDescription.Text == "" || rule.Help.Text == "" {
			t.Errorf("rule %+v for %s", rule, result.RuleID)
		}
		if !strings.Contains(at.ArtifactLocation.URI, "src/test/") || at.Region.StartLine < 1 || len(result.PartialFingerprints) == 0 {
			t.Errorf("result %+v", result)
		}
	}
}

func TestSARIFKeepsToItsLimit(t *testing.T) {
	t.Parallel()
	r := large(t, maxSARIFResults+7)
	for i := range r.Tests {
		r.Tests[i].Evidence, r.Tests[i].Fix = nil, ""
	}
	if out := render(t, r, "sarif"); strings.Count(out, `"ruleIndex"`) != maxSARIFResults || !strings.Contains(out, "7 of the least risky") {
		t.Errorf("%d results, and the cut is not reported", strings.Count(out, `"ruleIndex"`))
	}
}
