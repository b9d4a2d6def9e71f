// Package augment perturbs Java source without changing what it does, to
// enlarge a training set or to test a model's robustness.
//
//	source, err := augment.Parse(code)
//	...
//	result, err := source.Apply("rename+dead-code", augment.Options{Seed: 1})
package augment

import (
	"neuroflake/features"
	"neuroflake/internal/base/textfile"
	"neuroflake/internal/lang/java/perturb"
)

// Options steer a perturbation. The same source, form and options always give the same result.
type Options struct {
	Seed uint64
	// Label is the class of the code. Decoys suggest any cause but this one.
	Label features.Class
	// Method limits the change to the methods of one name. A class before a '#' is ignored.
	Method string
}

// Result is a perturbed source.
type Result struct {
	// Source is UTF-8 with LF line endings.
	Source []byte
	// Changed is false when the form found nothing to work on.
	Changed bool
}

// Source is a parsed Java file, or bare methods. It is safe for concurrent use.
type Source struct{ parsed *perturb.Source }

// Parse reads Java source in UTF-8, or in UTF-16 with a byte-order mark. A syntax error does not make it fail: see ErrorLine.
func Parse(source []byte) (*Source, error) {
	text, err := textfile.DecodeStrict(source) // A copy with other characters in its strings would do something else.
	if err != nil {
		return nil, err
	}
	parsed, err := perturb.Parse(text)
	if err != nil {
		return nil, err
	}
	return &Source{parsed}, nil
}

// ErrorLine returns the line of the first syntax error, or 0. A method that holds an error is never changed.
func (s *Source) ErrorLine() int { return s.parsed.ErrorLine() }

// Apply perturbs the source's methods with the named form, or with several joined by '+', in that order.
func (s *Source) Apply(form string, options Options) (Result, error) {
	text, err := s.parsed.Apply(form, perturb.Options{Seed: options.Seed, Label: string(options.Label), Method: options.Method})
	if err != nil {
		return Result{}, err
	}
	return Result{Source: text, Changed: string(text) != s.parsed.Text()}, nil
}
