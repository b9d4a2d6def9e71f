package java

import (
	"slices"
	"strings"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/lang"
)

var (
	// containerAnnotations start a container that is cached between tests, and containerRunners do so as their argument.
	containerAnnotations = lang.NameSet(`SpringBootTest ContextConfiguration ContextHierarchy SpringJUnitConfig SpringJUnitWebConfig
		SpringApplicationConfiguration WebMvcTest WebFluxTest DataJpaTest DataJdbcTest JdbcTest DataMongoTest DataRedisTest QuarkusTest MicronautTest`)
	containerRunners = lang.NameSet("SpringRunner SpringJUnit4ClassRunner SpringExtension")
	// containerOptions give a class a container of its own when they differ.
	containerOptions = lang.NameSet("ActiveProfiles TestPropertySource Import TestProfile")

	rollingBack = lang.NameSet("Transactional TestTransaction DataJpaTest DataJdbcTest JdbcTest MicronautTest")
	// settingAnnotations are JUnit Pioneer's.
	settingAnnotations = lang.NameSet("SetSystemProperty ClearSystemProperty RestoreSystemProperties DefaultLocale DefaultTimeZone")
	// settingRules are those of System Rules and System Stubs.
	settingRules = lang.NameSet("RestoreSystemProperties ClearSystemProperties ProvideSystemProperty SystemProperties")
	withOptions  = lang.NameSet("DirtiesContext TestInstance ExtendWith RunWith Test Rollback Timeout")
)

// configuresTests reports whether the arguments of an annotation are worth keeping.
func configuresTests(annotation string) bool {
	return containerAnnotations[annotation] || containerOptions[annotation] || withOptions[annotation] || queryAnnotations[annotation]
}

// calculation is the one operator that is kept among an annotation's words, so that 60 * 1000 does not pass for 60.
const calculation = "*"

func (u *unit) wordsOf(arguments *node) (words []string) {
	if arguments == nil {
		return nil
	}
	arguments.Walk(func(n *node) bool {
		isWord := n.Is("identifier") || n.Is("type_identifier") || n.Is("string_literal") || n.Is("true") || n.Is("false")
		switch {
		case isWord:
			words = append(words, u.intern(u.text(n)))
		case isNumber(n):
			words = append(words, canonicalNumber(n.Kind, u.text(n)))
		case n.Kind == "*":
			words = append(words, calculation)
		}
		return !isWord
	})
	return words
}

// annotationsOf returns those of a class, its ancestors and the classes around it, and those that the program's own annotations stand for.
func (d *discovery) annotationsOf(class *ir.Class) (all []ir.Annotation) {
	holders := slices.Clone(class.Lineage)
	for inner := class; isInner(inner); inner = inner.Outer {
		holders = append(holders, inner.Outer.Lineage...)
	}
	for i := 0; i < min(len(holders), maxFixtures); i++ {
		for _, annotation := range holders[i].Annotations {
			if composed := d.FindClass(holders[i], annotation.Name); composed != nil && !slices.Contains(holders, composed) {
				holders = append(holders, composed)
			}
			annotation.Name = ir.SimpleName(annotation.Name)
			all = append(all, annotation)
		}
	}
	return all
}

func (d *discovery) isolationOf(class *ir.Class) (isolation ir.Isolation) {
	var configuration []string
	contained := strings.Contains(class.ForeignBase, "SpringContextTests")
	annotations := d.annotationsOf(class)
	applyAnnotations(&isolation, annotations, true)
	for _, a := range annotations {
		contained = contained || containerAnnotations[a.Name] || slices.ContainsFunc(a.Words, func(word string) bool { return containerRunners[word] })
		if containerAnnotations[a.Name] || containerOptions[a.Name] {
			configuration = append(append(configuration, a.Name), a.Words...)
		}
	}
	for _, ancestor := range class.Lineage {
		for _, field := range ancestor.Fields {
			if field.Mock {
				configuration = append(configuration, field.Type.Name) // A mocked bean is part of what Spring caches by.
			}
			applyRule(&isolation, field)
		}
	}
	// Without a named configuration, Spring looks for one that lies in the class, or in a file named after it.
	if slices.ContainsFunc(annotations, func(a ir.Annotation) bool { return a.Name == "ContextConfiguration" && len(a.Words) == 0 }) || holdsConfiguration(class) {
		configuration = append(configuration, class.QualifiedName("."))
	}
	if contained {
		isolation.Container = "(" + strings.Join(configuration, " ") + ")"
	}
	return isolation
}

func holdsConfiguration(class *ir.Class) bool {
	return slices.ContainsFunc(class.File.Classes, func(inner *ir.Class) bool {
		return inner.Outer == class && hasAnnotation(&inner.Declaration, "Configuration", "TestConfiguration")
	})
}

func isolationOfTest(ofClass ir.Isolation, test *ir.Test) ir.Isolation {
	applyAnnotations(&ofClass, test.Method.Annotations, false)
	ofClass.SharedInstance = ofClass.SharedInstance || test.Framework == testNG
	return ofClass
}

func expectsError(test *ir.Method) bool {
	return slices.ContainsFunc(test.Annotations, func(a ir.Annotation) bool {
		return slices.Contains(a.Words, "expected") || slices.Contains(a.Words, "expectedExceptions")
	})
}

func applyAnnotations(isolation *ir.Isolation, annotations []ir.Annotation, onClass bool) {
	commits := false
	for _, a := range annotations {
		a.Name = ir.SimpleName(a.Name)
		commits = commits || a.Name == "Commit" || a.Name == "Rollback" && slices.Contains(a.Words, "false")
		applyAnnotation(isolation, a, onClass)
	}
	if commits {
		isolation.AfterEach &^= ir.Database
	}
}

func applyAnnotation(isolation *ir.Isolation, a ir.Annotation, onClass bool) {
	says := func(prefix string) bool {
		return slices.ContainsFunc(a.Words, func(word string) bool { return strings.HasPrefix(word, prefix) })
	}
	switch {
	case rollingBack[a.Name]:
		isolation.AfterEach |= ir.Database
	case a.Name == "Sql" || a.Name == "SqlGroup" || a.Name == "DataSet" || a.Name == "DatabaseSetup":
		isolation.BeforeEach |= ir.Database
	case settingAnnotations[a.Name]:
		isolation.AfterEach |= ir.Settings
		if a.Name != "RestoreSystemProperties" {
			isolation.BeforeEach |= ir.Settings
		}
	case a.Name == "DirtiesContext" && (says("BEFORE_EACH") || says("BEFORE_METHOD")):
		isolation.BeforeEach |= ir.Beans | ir.Database
	case a.Name == "DirtiesContext" && (says("AFTER_EACH") || !onClass):
		isolation.AfterEach |= ir.Beans | ir.Database
	case a.Name == "DirtiesContext":
		isolation.AfterClass |= ir.Beans | ir.Database
	case a.Name == "TestInstance":
		isolation.SharedInstance = says("PER_CLASS")
	case a.Name == "TestMethodOrder" || a.Name == "FixMethodOrder" || a.Name == "InSequence" || a.Name == "Test" && (says("dependsOn") || says("priority")):
		isolation.Ordered = true
	case a.Name == "RunWith" && says("PowerMock"): // It loads the classes afresh for each test class.
		isolation.AfterEach |= ir.Interception
		isolation.AfterClass |= ir.Statics
	}
}

func applyRule(isolation *ir.Isolation, field *ir.Field) {
	switch {
	case !settingRules[field.Type.Name] || field.Type.Class != nil:
	case field.Is(ir.Static):
		isolation.AfterClass |= ir.Settings
	default:
		isolation.AfterEach |= ir.Settings
	}
}

// callbacks gives the part that each method of a rule or extension plays.
var callbacks = map[string]role{
	"beforeAll": beforeAll, "beforeEach": beforeEach, "beforeTestExecution": beforeEach, "before": beforeEach, "starting": beforeEach,
	"afterAll": afterAll, "afterEach": afterEach, "afterTestExecution": afterEach, "after": afterEach, "finished": afterEach,
	"apply": beforeEach | afterEach, // It wraps the test, and cannot be cut in two.
}

// addExtensions adds the callbacks of those rules and extensions of a class that are part of the program.
func (d *discovery) addExtensions(f *ir.Fixtures, class *ir.Class) {
	for _, a := range d.annotationsOf(class) {
		if a.Name == "ExtendWith" {
			for _, word := range a.Words {
				addCallbacks(f, d.findFromLineage(class, word), false)
			}
		}
	}
	for _, ancestor := range class.Lineage {
		for _, field := range ancestor.Fields {
			if field.Managed {
				addCallbacks(f, field.Type.Class, field.KeptForClass)
			}
		}
	}
}

func (d *discovery) findFromLineage(class *ir.Class, name string) *ir.Class {
	for _, ancestor := range class.Lineage {
		if found := d.FindClass(ancestor, name); found != nil {
			return found
		}
	}
	return nil
}

func addCallbacks(f *ir.Fixtures, extension *ir.Class, aroundClass bool) {
	if extension == nil {
		return
	}
	lists := [...]*[]*ir.Method{&f.BeforeAll, &f.BeforeEach, &f.AfterEach, &f.AfterAll}
	if aroundClass {
		lists[1], lists[2] = &f.BeforeAll, &f.AfterAll
	}
	for _, ancestor := range extension.Lineage {
		for _, method := range ancestor.Methods {
			for i, r := range [...]role{beforeAll, beforeEach, afterEach, afterAll} {
				if callbacks[method.Name]&r != 0 {
					*lists[i] = appendNew(*lists[i], extension.Override(method))
				}
			}
		}
	}
}

var portArguments = lang.NameSet("port ports httpPort httpsPort")

// annotatedServers spells each port in a test class's annotations as the making of a server, which the library table can describe.
func (u *unit) annotatedServers(modifiers *node) (statements []node) {
	for annotation := range modifiers.Parts {
		for argument := range annotation.Child("arguments").Parts {
			port := argument.Child("value")
			if port.Is("element_value_array_initializer") {
				port = port.Operand()
			}
			if port == nil || annotation.Child("name") == nil || !portArguments[u.text(argument.Child("key"))] {
				continue
			}
			class, arguments := *annotation.Child("name"), synthetic("argument_list", argument, *port)
			class.Kind, class.Field, arguments.Field = "type_identifier", "type", "arguments"
			statements = append(statements, statementOf(synthetic("object_creation_expression", annotation, class, arguments)))
		}
	}
	return statements
}
