package perturb

import (
	"fmt"
	"slices"
	"strings"
)

// Group says what a Form is for.
type Group string

// The groups. Training shares no form, decoy code or decoy word with the other two.
const (
	// Training forms enlarge a training set.
	Training Group = "training"
	// Removable forms are stress forms that the canonical form was built to remove.
	Removable Group = "removable"
	// Surviving forms are stress forms that the canonical form was not built to remove.
	Surviving Group = "surviving"
)

// Form is one kind of perturbation.
type Form struct {
	Name    string
	Group   Group
	Summary string
	// Compiles is false for a form that javac refuses.
	Compiles bool
}

// definition is a form with its rewrite of one method, or with the forms that it combines.
type definition struct {
	Form
	perturb  func(r *rewriter, method *node)
	combines string
}

// NeutralNames is the one Training form that adds no decoy.
const NeutralNames = "neutral-names"

var definitions = []definition{
	{Form{NeutralNames, Training, "locals become v1, v2 and so on", true}, renameNeutrally, ""},
	{Form{"if-false", Training, "decoy code under if (false)", true}, addIfFalse, ""},
	{Form{"empty-try", Training, "decoy code in the handler of an empty try", true}, addEmptyTry, ""},
	{Form{"line-comment", Training, "decoy words in line comments", true}, addLineComment, ""},
	{Form{"print", Training, "decoy words printed on System.out", true}, addPrint, ""},
	{Form{"unused-string", Training, "decoy words in an unused string", true}, addUnusedString, ""},

	{Form{"rename", Removable, "locals get names that suggest another cause", true}, renameMisleadingly, ""},
	{Form{"dead-code", Removable, "decoy code in a branch that a constant expression rules out", true}, addDeadBranch, ""},
	{Form{"rename+dead-code", Removable, "both of those", true}, nil, "rename+dead-code"},
	{Form{"while-false", Removable, "decoy code under while (false): the paper's form, which does not compile", false}, addWhileFalse, ""},
	{Form{"after-return", Removable, "decoy code after a return that is always taken", true}, addAfterReturn, ""},
	{Form{"dead-handler", Removable, "decoy code in the handler of a try that only declares a number", true}, addDeadHandler, ""},
	{Form{"block-comment", Removable, "decoy words and code in block comments", true}, addBlockComment, ""},
	{Form{"log-text", Removable, "decoy words sent to a logger or System.err", true}, addLogText, ""},
	{Form{"unused-literal", Removable, "unused, misleadingly named locals that hold a literal", true}, addUnusedLiteral, ""},
	{Form{"parentheses", Removable, "needless parentheses", true}, addParentheses, ""},
	{Form{"braces", Removable, "needless braces are added or removed", true}, toggleBraces, ""},
	{Form{"layout", Removable, "other spacing and line breaks, and no comments", true}, reflow, ""},
	{Form{"opaque-predicate", Removable, "decoy code under a condition that a library call on constants makes false", true}, addOpaquePredicate, ""},
	{Form{"unused-lambda", Removable, "decoy code in a lambda that is never called", true}, addUnusedLambda, ""},
	{Form{"unused-class", Removable, "decoy code in a local class that is never used", true}, addUnusedClass, ""},
	{Form{"empty-loop", Removable, "decoy code in a loop over nothing", true}, addEmptyLoop, ""},
	{Form{"unmatched-case", Removable, "decoy code in a switch case that never matches", true}, addUnmatchedCase, ""},
	{Form{"unused-object", Removable, "a latch, clock value, map or the like is made and never used", true}, addUnusedObject, ""},
	{Form{"split-declaration", Removable, "declarations are split from their first assignment", true}, splitDeclarations, ""},
	{Form{"invert-if", Removable, "conditions are negated and their branches swapped", true}, invertIfs, ""},
	{Form{"wrap-body", Removable, "the body runs in a loop of one pass", true}, wrapBody, ""},
	{Form{"all-removable", Removable, "every removable form that compiles", true}, nil,
		"split-declaration+invert-if+wrap-body+opaque-predicate+unused-lambda+unused-class+empty-loop+unmatched-case+unused-object+" +
			"after-return+dead-code+dead-handler+log-text+unused-literal+rename+parentheses+braces+layout+block-comment"},

	{Form{"extract-variable", Surviving, "asserted values and literal arguments move into new locals", true}, extractVariables, ""},
	{Form{"extract-method", Surviving, "the body moves into a private helper", true}, extractMethod, ""},
	{Form{"rewrite-loop", Surviving, "for becomes while, while becomes for, and for-each takes an index or iterator", true}, rewriteLoops, ""},
}

// Forms lists every form, by group.
func Forms() []Form {
	forms := make([]Form, len(definitions))
	for i := range definitions {
		forms[i] = definitions[i].Form
	}
	return forms
}

// Lookup returns the form of a name. It also describes a combination, "a+b":
// that is in the last of its parts' groups, in the order Training, Removable, Surviving.
func Lookup(name string) (Form, error) {
	if known := named(name); known != nil {
		return known.Form, nil
	}
	steps, err := stepsOf(name)
	if err != nil {
		return Form{}, err
	}
	combined := Form{Name: name, Group: Training, Summary: "a combination", Compiles: true}
	for _, step := range steps {
		combined.Compiles = combined.Compiles && step.Compiles
		if combined.Group == Training || step.Group == Surviving {
			combined.Group = step.Group
		}
	}
	return combined, nil
}

func named(name string) *definition {
	if i := slices.IndexFunc(definitions, func(d definition) bool { return d.Name == name }); i >= 0 {
		return &definitions[i]
	}
	return nil
}

// maxSteps bounds a combination, since each step enlarges the source for the next.
const maxSteps = 64

func stepsOf(combination string) ([]*definition, error) {
	var steps []*definition
	for name := range strings.SplitSeq(combination, "+") {
		form := named(name)
		switch {
		case form == nil:
			return nil, fmt.Errorf("unknown form %q", name)
		case form.perturb != nil:
			steps = append(steps, form)
		default:
			for part := range strings.SplitSeq(form.combines, "+") {
				steps = append(steps, named(part))
			}
		}
		if len(steps) > maxSteps {
			return nil, fmt.Errorf("a combination has at most %d forms", maxSteps)
		}
	}
	return steps, nil
}
