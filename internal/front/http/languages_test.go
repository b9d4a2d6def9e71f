package http

import (
	"encoding/json"
	"net/http"
	"os"
	"strings"
	"testing"

	"neuroflake/internal/lang/languages"
	"neuroflake/internal/predict/scan"
	"neuroflake/internal/testutil/browsertest"
)

func TestThePagesSampleOfEachLanguageHasAFinding(t *testing.T) {
	t.Parallel()
	f := start(t, nil)
	for _, language := range languages.Names() {
		sample, err := os.ReadFile("../../render/webpage/samples/" + language + ".txt")
		check(t, err)
		body, err := json.Marshal(map[string]any{"language": language, "methods": []string{string(sample)}})
		check(t, err)
		document, err := scan.Read(strings.NewReader(f.post(http.StatusOK, string(body))))
		check(t, err)
		if len(document.Findings) == 0 || document.Tests[0].Language != language || document.Tests[0].Uncalibrated != (language != "java") {
			t.Errorf("%s: %+v", language, document)
		}
	}
	if answer := f.post(http.StatusBadRequest, `{"language": "rust", "methods": [""]}`); !strings.Contains(answer, "unknown language") {
		t.Error(answer)
	}
}

func TestPageInAnotherLanguage(t *testing.T) {
	t.Parallel()
	page := browsertest.Open(t, start(t, nil).server.URL)
	page.Fill("#language", "python")
	page.Click("#scan")
	page.Wait("mark")
	page.Expect(`document.querySelector("#findings .exposed").textContent`, "At risktest_Pasted#test_lists_its_tags")
	page.Expect(`document.getElementById("message").textContent.includes("not calibrated")`, "true")
	page.Screenshot("playground-python")
}
