// Package augment perturbs Java source without changing what it does, to
// enlarge a training set or to test a model's robustness.
//
//	source, err := augment.Parse(code)
//	...
//	result, err := source.Apply("rename+dead-code", augment.Options{Seed: 1})
package augment

import (
	"hash/fnv"
	"math/rand/v2"
	"strings"

	"neuroflake/features"
	"neuroflake/internal/base/textfile"
	"neuroflake/internal/lang/java/javasyntax"
)

type node = javasyntax.Node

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
type Source struct {
	file    *javasyntax.File
	methods []*node         // The outermost methods that have a body and no syntax error.
	words   map[string]bool // Every name in the file, which new names must avoid.
	hash    uint64          // Of the names in order, so that layout does not steer the random choices.
}

// Parse reads Java source in any common encoding. A syntax error does not make it fail: see ErrorLine.
func Parse(source []byte) (*Source, error) {
	text, err := textfile.Decode(source)
	if err != nil {
		return nil, err
	}
	file, err := javasyntax.Parse(text)
	if err != nil {
		return nil, err
	}
	s := &Source{file: file, words: map[string]bool{}}
	file.Root.Walk(func(n *node) bool {
		if n.Is("identifier") || n.Is("type_identifier") {
			s.words[file.Text(n)] = true
			s.hash = s.hash*31 + hash(file.Text(n))
		}
		return true
	})
	file.Root.Walk(func(n *node) bool {
		if n.Is("method_declaration") && n.Child("body") != nil && (file.ErrorLine == 0 || !contains(n, isBroken)) {
			s.methods = append(s.methods, n)
		}
		return !n.Is("method_declaration")
	})
	return s, nil
}

// ErrorLine returns the line of the first syntax error, or 0. A method that holds an error is never changed.
func (s *Source) ErrorLine() int { return s.file.ErrorLine }

// Apply perturbs the source's methods with the named form, or with several joined by '+', in that order.
func (s *Source) Apply(form string, options Options) (Result, error) {
	steps, err := stepsOf(form)
	if err != nil {
		return Result{}, err
	}
	current := s
	var text []byte
	for i, step := range steps {
		if i > 0 {
			if current, err = Parse(text); err != nil {
				return Result{}, err
			}
		}
		text = current.rewrite(step, options)
		if i > 0 {
			current.file.Release()
		}
	}
	return Result{Source: text, Changed: string(text) != s.file.Source}, nil
}

func (s *Source) rewrite(form *definition, options Options) []byte {
	r := &rewriter{
		Source:   s,
		random:   rand.New(rand.NewPCG(options.Seed, s.hash^hash(form.Name))),
		training: form.Group == Training,
	}
	only := options.Method[strings.LastIndexByte(options.Method, '#')+1:]
	for _, method := range s.methods {
		if only == "" || r.text(method.Child("name")) == only {
			r.begin(options.Label)
			form.perturb(r, method)
		}
	}
	return r.result()
}

func hash(text string) uint64 {
	h := fnv.New64a()
	h.Write([]byte(text))
	return h.Sum64()
}
