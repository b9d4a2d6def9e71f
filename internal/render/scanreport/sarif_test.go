package scanreport

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"neuroflake/internal/predict/scan"
	"neuroflake/internal/testutil/tier"
)

func TestSARIFMatchesItsSchema(t *testing.T) {
	t.Parallel()
	const path = "../../../.tools/sarif-2.1.0.json"
	tier.Second(t)
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile(path)
	check(t, err)
	validate := func(text string) error {
		return schema.Validate(must(jsonschema.UnmarshalJSON(strings.NewReader(text))))
	}
	for _, r := range []*Report{sample(t), hostileSample(t), withFindings(t, 2), hostileFindings(t), {Document: &scan.Document{}, Locator: scan.NewLocator()}} {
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
	r := withFindings(t, 2)
	check(t, json.Unmarshal([]byte(render(t, r, "sarif")), &log))
	run := log.Runs[0]
	if len(run.Results) != len(r.Findings) {
		t.Fatalf("%d results for %d findings", len(run.Results), len(r.Findings))
	}
	for _, result := range run.Results {
		rule, at := run.Tool.Driver.Rules[result.RuleIndex], result.Locations[0].PhysicalLocation
		if rule.ID != result.RuleID || rule.ShortDescription.Text == "" || rule.FullDescription.Text == "" || rule.Help.Text == "" {
			t.Errorf("rule %+v for %s", rule, result.RuleID)
		}
		if !strings.Contains(at.ArtifactLocation.URI, "src/main/") || at.Region.StartLine < 1 || len(result.PartialFingerprints) == 0 {
			t.Errorf("result %+v", result)
		}
	}
}
