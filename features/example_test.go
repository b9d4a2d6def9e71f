package features_test

import (
	"fmt"
	"log"

	"neuroflake/features"
)

func ExampleExtract() {
	tests, err := features.Extract("MailTest.java", []byte(`class MailTest {
  @Test void sends() throws Exception {
    mailer.send();
    Thread.sleep(100);
    assertTrue(mailer.sent());
  }
}`), features.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, fact := range tests[0].Facts {
		if rule, _ := features.RuleByID(fact.Rule); rule.Kind == features.Hazard {
			fmt.Printf("%s, line %d: %s\n", tests[0].ID, fact.Span.Line, fact.Message)
		}
	}
	// Output: MailTest#sends, line 4: Thread.sleep() waits a fixed time before the assertion on line 5
}
