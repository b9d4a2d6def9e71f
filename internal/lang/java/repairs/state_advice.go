package repairs

import (
	"slices"
	"strings"

	"neuroflake/internal/core"
	"neuroflake/internal/lang"
)

// adviseOnState never blames the application: a test that leaves state changed, or counts on it, is at fault wherever the state lives.
func adviseOnState(j *job) lang.Advice {
	s, test := j.state(), j.Tests[0]
	if len(test.Needs) > 0 {
		return lang.Advice{Change: "Set up " + s.name + " for " + core.ShortID(test.ID) + " in its own set-up, as " + core.ShortID(test.Needs[0]) + " does for it now."}
	}
	polluter := core.ShortID(test.ID)
	if len(test.Polluters) > 0 {
		polluter = core.ShortID(test.Polluters[len(test.Polluters)-1])
	}
	change := "Put " + s.name + " back after " + polluter + ", in a teardown."
	switch kind, _, _ := strings.Cut(j.State, " "); {
	case kind == "":
		change = "Tracing did not see what " + polluter + " leaves behind. Look for state outside the JVM's fields, such as a database or a server, and put it back in a teardown."
	case kind == "static":
		change = "Close " + s.name + " that " + polluter + " opens, with try-with-resources or in a teardown."
	case kind == "file":
		change = "Let " + polluter + " work on a copy of " + s.name + " in a temporary folder."
	case kind == "table":
		change = "Roll back what " + polluter + " does to " + s.name + ", or fill the table anew before each test."
	case s.field != nil && !s.field.File.IsTest() && !slices.ContainsFunc(s.owner.Methods(), func(method *node) bool { return assignedBy(method) == s.field }) && len(s.resetMethods()) == 0:
		change += " " + s.owner.Name() + " has no method that resets it: add one, or let each test have an instance of its own."
	}
	return lang.Advice{Change: change}
}
