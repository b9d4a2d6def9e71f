package triage

import (
	"strings"

	"neuroflake/internal/base/lazy"
)

// These match the errors of every language together, since a log does not say which one it speaks of. Each captures the name concerned.
var (
	missingModule = lazy.Regexp(anyOf(
		// The JVM.
		`package ([\w.]+) does not exist`, `(?:NoClassDefFoundError|ClassNotFoundException): ([\w./$]+)(?m:$)`,
		// Go.
		`no required module provides package ([^\s;]+)`, `package (\S+) is not in (?:std|GOROOT)`, `providing package ([^\s;:]+)`,
		// Python.
		`No module named '?([\w.]+)`,
		// JavaScript and TypeScript.
		`Cannot find (?:module|package) '([^']+)'`, `Failed to (?:resolve import "|load url )([^"\s]+)`,
		// Rust.
		"can't find crate for `(\\w+)`", "use of (?:undeclared crate or module|unresolved module or unlinked crate) `(\\w+)`"))

	missingSymbol = lazy.Regexp(anyOf(
		// The JVM.
		`symbol ?: (?:method|class|variable|static) ([\w$]+)`, `NoSuch(?:Method|Field)(?:Error|Exception): '?(?:\S+ )?(?:[\w$]+\.)*([\w$]+)`,
		`Unresolved reference:? '?(\w+)`,
		// Go.
		`undefined: (?:\w+\.)?(\w+)`, `has no field or method (\w+)`, `unknown field (\w+)`,
		// Python.
		`name '(\w+)' is not defined`, `cannot import name '(\w+)'`, `does not have the attribute '(\w+)'`, `fixture '(\w+)' not found`,
		`(?:module '[\w.]+'|type object '\w+'|'(?:[A-Z]\w*)' object) has no attribute '(\w+)'`,
		// JavaScript and TypeScript.
		`([\w$]+)\)? is not (?:a function|a constructor|defined)`, `does not provide an export named '([\w$]+)'`,
		`has no exported member(?: named)? '([\w$]+)'`, `Property '([\w$]+)' does not exist`, `Cannot find name '([\w$]+)'`,
		// Rust.
		"cannot find [\\w, ]+ `(\\w+)`", "no [\\w ]+ named `(\\w+)`", "no field `(\\w+)`", "unresolved import `(?:\\w+::)*(\\w+)`"))

	wrongArguments = lazy.Regexp(anyOf(
		// The JVM.
		`(?:method|constructor) ([\w$]+) in \w+ \S+ cannot be applied`, `no suitable (?:method|constructor) found for ([\w$]+)`,
		// Go.
		`(?:not enough|too many) arguments in call to (?:\S*\.)?(\w+)`, `in argument to (?:\S*\.)?(\w+)`, `assignment mismatch: .* but (?:\S*\.)?(\w+) returns`,
		// Python.
		`(\w+)\(\) (?:missing \d+ required|takes .* but|got an unexpected keyword)`))
)

var (
	wordPattern = lazy.Regexp(`[A-Za-z_$][\w$]*`)
	// quotedOrNumber finds the values that a message shows.
	quotedOrNumber = lazy.Regexp(`"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\x60[^\x60]*\x60|\d[\w.]*|[\w$]+`)
)

// anyOf returns an expression that matches one of the patterns, and captures nothing of its own.
func anyOf(patterns ...string) string { return "(?:" + strings.Join(patterns, "|") + ")" }
