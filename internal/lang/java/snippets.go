package java

import (
	"strings"

	"neuroflake/internal/base/lazy"
	"neuroflake/internal/lang"
)

// SnippetPath names code that came without a file.
func (FrontEnd) SnippetPath() string { return "Test.java" }

// beforeFirstTest returns the text before the first method that returns nothing, as tests do.
func beforeFirstTest(code string) string {
	before, _, _ := strings.Cut(code, "void ")
	return before
}

// Header goes by the text, since the rows of a data set need not parse.
func (FrontEnd) Header(method string) lang.Header {
	header := beforeFirstTest(method)
	return lang.Header{Annotations: strings.Count(header, "@"), Public: strings.Contains(header, "public")}
}

var declaresClass = lazy.Regexp(`(^|\s)class\s+\w+[^;(]*\{`)

// MethodOfClass picks the named test out of a whole class. For a bare method it returns "".
func (FrontEnd) MethodOfClass(code, testName string) string {
	// Data sets put a dot, a hash sign or two colons before the method.
	method := testName[strings.LastIndexAny(testName, ".#:")+1:]
	method, _, _ = strings.Cut(method, "(")
	before := beforeFirstTest(code)
	if method == "" || !strings.Contains(before, "{") || !strings.Contains(code, "void "+method) {
		return ""
	}
	if !declaresClass().MatchString(before) {
		return ""
	}
	return method
}
