// Package perturb rewrites Java source without changing what it does. The package augment is its public face.
package perturb

import (
	"hash/fnv"
	"math/rand/v2"

	"neuroflake/internal/core"
	"neuroflake/internal/lang/java/javasyntax"
	"neuroflake/internal/lang/syntax"
)

type node = syntax.Node

// Options steer a perturbation. The same source, form and options always give the same result.
type Options struct {
	Seed uint64
	// Label is the class of the code. Decoys suggest any cause but this one.
	Label string
	// Method limits the change to the methods of one name. A class before a '#' is ignored.
	Method string
}

// Source is a parsed Java file, or bare methods. It is safe for concurrent use.
type Source struct {
	file    *syntax.File
	methods []*node         // The outermost methods that have a body and no syntax error.
	words   map[string]bool // Every name in the file, which new names must avoid.
	hash    uint64          // Of the names in order, so that layout does not steer the random choices.
}

// Parse reads decoded text. A syntax error does not make it fail: see ErrorLine.
func Parse(text []byte) (*Source, error) {
	file, err := javasyntax.Parse(text)
	if err != nil {
		return nil, err
	}
	s := &Source{file: file, words: map[string]bool{}}
	file.Root.Walk(func(n *node) bool {
		if n.Is("identifier") || n.Is("type_identifier") {
			s.words[file.Text(n)] = true
			if file.IsRespelled(n) {
				s.words[javasyntax.Unescape(file.Text(n))] = true
			}
			s.hash = s.hash*31 + hash(file.Text(n))
		}
		return true
	})
	file.Root.Walk(func(n *node) bool {
		if n.Is("method_declaration") && n.Child("body") != nil && isWhole(file, n) {
			s.methods = append(s.methods, n)
		}
		return !n.Is("method_declaration")
	})
	return s, nil
}

// isWhole reports whether the tree shows all of a method as it is written, which a safe rewrite needs.
func isWhole(file *syntax.File, method *node) bool {
	return !file.IsRespelled(method) && (file.ErrorLine == 0 || !contains(method, isBroken))
}

// ErrorLine returns the line of the first syntax error, or 0. A method that holds an error is never changed.
func (s *Source) ErrorLine() int { return s.file.ErrorLine }

// Text returns what was parsed.
func (s *Source) Text() string { return s.file.Source }

// Release frees the syntax tree for reuse. The Source must not be used again.
func (s *Source) Release() { s.file.Release() }

// Random returns a generator that depends on a seed, a purpose, and the names in the source.
func (s *Source) Random(seed uint64, purpose string) *rand.Rand {
	return rand.New(rand.NewPCG(seed, s.hash^hash(purpose)))
}

// Apply perturbs the source's methods with the named form, or with several joined by '+', in that order.
func (s *Source) Apply(form string, options Options) ([]byte, error) {
	steps, err := stepsOf(form)
	if err != nil {
		return nil, err
	}
	current := s
	var text []byte
	for i, step := range steps {
		if i > 0 {
			if current, err = Parse(text); err != nil {
				return nil, err
			}
		}
		text = current.rewrite(step, options)
		if i > 0 {
			current.Release()
		}
	}
	return text, nil
}

func (s *Source) rewrite(form *definition, options Options) []byte {
	r := &rewriter{
		Source:   s,
		random:   s.Random(options.Seed, form.Name),
		training: form.Group == Training,
	}
	only := core.NameOf(options.Method)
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
