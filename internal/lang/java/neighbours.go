package java

import "neuroflake/internal/analysis/ir"

// What the front ends of the JVM's other languages share with this one, beside FrontEnd and its Dialect.

// ModuleOf returns the part of a Maven or Gradle build that holds a file.
func ModuleOf(file string) string { return moduleOf(file) }

// IsOfFramework reports whether an imported name belongs to JUnit or TestNG.
func IsOfFramework(imported string) bool { return frameworkOfPackage(imported) != "" }

// DescribeField notes what a field's annotations say about who fills it.
func DescribeField(field *ir.Field) {
	has := func(names ...string) bool { return hasAnnotation(&field.Declaration, names...) }
	field.Mock, field.Managed, field.Injected = has(mockAnnotations...), has(managedAnnotations...), has(injectAnnotations...)
	field.KeptForClass = has("ClassRule") && !has("Rule")
}
