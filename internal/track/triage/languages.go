package triage

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"neuroflake/internal/lang/java/javaoutline"
	"neuroflake/internal/lang/outline"
)

// languages holds the patterns of every language together: a log does not say which one it speaks of.
var languages = combine(javaoutline.Language(), golang, python, script, rust, kotlin)

// These languages have no front end to describe them.
var (
	golang = outline.Language{
		TestStarts:       []string{`func (?:\(.*\) )?(?:Test|Example|Fuzz)`},
		Declarers:        []string{`func(?: \(.*?\))?`, "type"},
		Statements:       []string{"if", "for", "switch", "func"},
		CalledImplicitly: []string{"init", "String", "Error", "MarshalJSON", "UnmarshalJSON"},
		MissingModule: []string{`no required module provides package ([^\s;]+)`, `package (\S+) is not in (?:std|GOROOT)`,
			`providing package ([^\s;:]+)`, `missing go.sum entry for module providing package (\S+)`},
		MissingSymbol: []string{`undefined: (?:\w+\.)?(\w+)`, `has no field or method (\w+)`, `unknown field (\w+)`},
		WrongArguments: []string{`(?:not enough|too many) arguments in call to (?:\S*\.)?(\w+)`, `in argument to (?:\S*\.)?(\w+)`,
			`assignment mismatch: .* but (?:\S*\.)?(\w+) returns`},
		Unreachable:   []string{`no such host`, `dial tcp .*i/o timeout`, `TLS handshake timeout`},
		OutOfMemory:   []string{`signal: killed`},
		WrongTool:     []string{`executable file not found`},
		StartsProcess: []string{"exec", "Command"},
	}
	python = outline.Language{
		TestStarts:       []string{`(?:async )?def test`},
		Declarers:        []string{"def", "class"},
		CalledImplicitly: []string{"setUp", "tearDown"},
		MissingModule:    []string{`No module named '?([\w.]+)`},
		MissingSymbol: []string{`name '(\w+)' is not defined`, `cannot import name '(\w+)'`, `does not have the attribute '(\w+)'`, `fixture '(\w+)' not found`,
			`(?:module '[\w.]+'|type object '\w+'|'(?:[A-Z]\w*)' object) has no attribute '(\w+)'`},
		WrongArguments: []string{`(\w+)\(\) (?:missing \d+ required|takes .* but|got an unexpected keyword)`},
		OutOfMemory:    []string{`\bMemoryError`},
		StartsProcess:  []string{"subprocess"},
	}
	script = outline.Language{
		TestStarts:       []string{`(?:it|test)(?:\.\w+)*[(\x60]`},
		Modifiers:        []string{"export", "default", "async"},
		Declarers:        []string{`function\*?`},
		SignatureEnds:    []string{`: [^=]+`},
		Statements:       []string{"while", "catch", "function"},
		CalledImplicitly: []string{"toJSON", "constructor"},
		MissingModule:    []string{`Cannot find (?:module|package) '([^']+)'`, `Failed to (?:resolve import "|load url )([^"\s]+)`},
		MissingSymbol: []string{`([\w$]+)\)? is not (?:a function|a constructor|defined)`, `does not provide an export named '([\w$]+)'`,
			`has no exported member(?: named)? '([\w$]+)'`, `Property '([\w$]+)' does not exist`, `Cannot find name '([\w$]+)'`},
		StartsProcess: []string{"spawn"},
	}
	rust = outline.Language{
		TestStarts:    []string{`#\[(?:\w+::)?test`},
		Modifiers:     []string{`pub(?:\(\w+\))?`, "unsafe"},
		Declarers:     []string{"fn", "struct", "trait", "mod"},
		MissingModule: []string{"can't find crate for `(\\w+)`", "use of (?:undeclared crate or module|unresolved module or unlinked crate) `(\\w+)`"},
		MissingSymbol: []string{"cannot find [\\w, ]+ `(\\w+)`", "no [\\w ]+ named `(\\w+)`", "no field `(\\w+)`", "unresolved import `(?:\\w+::)*(\\w+)`"},
		OutOfMemory:   []string{`memory allocation of \d+ bytes failed`},
	}
	kotlin = outline.Language{Declarers: []string{"fun"}, MissingSymbol: []string{`Unresolved reference:? '?(\w+)`}}
)

func combine(list ...outline.Language) (sum outline.Language) {
	for _, l := range list {
		sum.TestStarts = append(sum.TestStarts, l.TestStarts...)
		sum.Modifiers = append(sum.Modifiers, l.Modifiers...)
		sum.Declarers = append(sum.Declarers, l.Declarers...)
		sum.FieldModifiers = append(sum.FieldModifiers, l.FieldModifiers...)
		sum.SignatureEnds = append(sum.SignatureEnds, l.SignatureEnds...)
		sum.Statements = append(sum.Statements, l.Statements...)
		sum.CalledImplicitly = append(sum.CalledImplicitly, l.CalledImplicitly...)
		sum.InheritedTests = append(sum.InheritedTests, l.InheritedTests...)
		sum.DomainPrefixes = append(sum.DomainPrefixes, l.DomainPrefixes...)
		sum.MissingModule = append(sum.MissingModule, l.MissingModule...)
		sum.MissingSymbol = append(sum.MissingSymbol, l.MissingSymbol...)
		sum.WrongArguments = append(sum.WrongArguments, l.WrongArguments...)
		sum.Assertions = append(sum.Assertions, l.Assertions...)
		sum.Unreachable = append(sum.Unreachable, l.Unreachable...)
		sum.OutOfMemory = append(sum.OutOfMemory, l.OutOfMemory...)
		sum.WrongTool = append(sum.WrongTool, l.WrongTool...)
		sum.StartsProcess = append(sum.StartsProcess, l.StartsProcess...)
	}
	return sum
}

// anyOf returns an expression that matches one of the patterns, and captures nothing of its own.
func anyOf(patterns []string, more ...string) string {
	return "(?:" + strings.Join(slices.Concat(patterns, more), "|") + ")"
}

func lazyPattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
