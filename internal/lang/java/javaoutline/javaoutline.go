// Package javaoutline describes Java's lines, and the errors of javac and the JVM, without parsing.
package javaoutline

import "neuroflake/internal/lang/outline"

// Language returns the description.
func Language() outline.Language {
	return outline.Language{
		TestStarts:       []string{`@(?:Parameterized|Repeated)?Test\b`},
		Modifiers:        []string{"default", "public", "protected", "private", "static", "final", "abstract", "synchronized"},
		Declarers:        []string{"class", "interface", "enum", "record"},
		FieldModifiers:   []string{"public", "static", "protected"},
		SignatureEnds:    []string{` throws [\w., ]+`},
		Statements:       []string{"synchronized", "try"},
		CalledImplicitly: []string{"equals", "hashCode", "toString", "compareTo", "setUp", "tearDown"},
		InheritedTests:   []string{".java"},
		DomainPrefixes:   []string{"org", "com", "io", "net"},

		MissingModule: []string{`package ([\w.]+) does not exist`, `(?:NoClassDefFoundError|ClassNotFoundException): ([\w./$]+)(?m:$)`},
		MissingSymbol: []string{`symbol ?: (?:method|class|variable|static) ([\w$]+)`,
			`NoSuch(?:Method|Field)(?:Error|Exception): '?(?:\S+ )?(?:[\w$]+\.)*([\w$]+)`},
		WrongArguments: []string{`(?:method|constructor) ([\w$]+) in \w+ \S+ cannot be applied`, `no suitable (?:method|constructor) found for ([\w$]+)`},
		Assertions:     []string{"ComparisonFailure", "MultipleFailures"},
		Unreachable:    []string{"ConnectException", "UnknownHostException"},
		OutOfMemory:    []string{"OutOfMemoryError", "Java heap space", "GC overhead limit"},
		WrongTool:      []string{"UnsupportedClassVersionError"},
		StartsProcess:  []string{"ProcessBuilder"},
	}
}
