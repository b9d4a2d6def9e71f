// Package kotlin is the Kotlin front end. It spells Kotlin as the Java that it stands for, so that the two
// languages link into one program, and finds the tests of JUnit, TestNG, kotlin.test and Kotest.
package kotlin

import (
	"path"
	"slices"
	"strings"

	"neuroflake/internal/analysis/ir"
	"neuroflake/internal/lang"
	"neuroflake/internal/lang/java"
	"neuroflake/internal/lang/kotlin/kotlinsyntax"
	"neuroflake/internal/lang/neutral"
	"neuroflake/internal/lang/syntax"
	"neuroflake/internal/project/sourcetree"
)

// FrontEnd implements lang.FrontEnd.
type FrontEnd struct{}

var host java.FrontEnd

// Layout is Java's, since the two share their build tools and source folders. Scripts (.kts) hold no tests.
func (FrontEnd) Layout() sourcetree.Layout {
	layout := host.Layout()
	layout.Language, layout.Extensions = "Kotlin", []string{".kt"}
	layout.ToolFolders = append(layout.ToolFolders, ".kotlin")
	return layout
}

// Platform returns the JVM.
func (FrontEnd) Platform() *lang.Platform { return host.Platform() }

// Parse parses a file, or bare declarations and statements.
func (FrontEnd) Parse(_ string, text []byte) (*syntax.File, error) { return kotlinsyntax.Parse(text) }

// Header goes by the text before the function's name.
func (FrontEnd) Header(method string) lang.Header {
	header, _, _ := strings.Cut(method, "fun ")
	return lang.Header{Annotations: strings.Count(header, "@"), Public: strings.Contains(header, "public")}
}

var style = &neutral.Style{
	Comments:     lang.CommentMarks{Leading: "/*", Closing: "*/"},
	ImplicitThis: true,
	Idle: lang.NameSet(`Any.new Object.new StringBuilder.new File.new Date.new Random.new Properties.new Thread.new
		ArrayList.new LinkedList.new HashMap.new HashSet.new LinkedHashMap.new LinkedHashSet.new TreeMap.new TreeSet.new ConcurrentHashMap.new
		CompletableFuture.new AtomicBoolean.new AtomicInteger.new AtomicLong.new AtomicReference.new CountDownLatch.new Semaphore.new ReentrantLock.new
		System.currentTimeMillis System.nanoTime System.getProperty System.getenv Thread.currentThread Math.random UUID.randomUUID
		Instant.now LocalDate.now LocalTime.now LocalDateTime.now Duration.ofMillis Duration.ofSeconds
		global.listOf global.setOf global.mapOf global.arrayOf global.hashMapOf global.hashSetOf global.emptyList global.emptySet global.emptyMap`),
}

// Lower parses UTF-8 source and lowers as much of it as it can understand.
func (FrontEnd) Lower(file string, source []byte, options lang.Options) (lang.Lowered, error) {
	tree, err := kotlinsyntax.Parse(source)
	if err != nil {
		return lang.Lowered{}, err
	}
	defer tree.Release()
	u := newUnit(tree, &ir.File{Path: file, Dialect: kotlinDialect, Module: moduleOf(file)}, options)
	u.declareAll(tree.Root, u.top)
	lowered := u.Finish()
	for _, class := range u.File.Classes {
		for _, method := range class.Methods {
			if method.Is(ir.Extension) {
				method.Parameters = method.Parameters[1:] // See ir.GuestDialect.
			}
		}
	}
	return lowered, nil
}

// targets holds the folders by which a multiplatform project may split one module.
var targets = lang.NameSet("common concurrent jvm android js wasm native")

// moduleOf also knows the layout that keeps src and test side by side.
func moduleOf(file string) string {
	module, _, isBeside := strings.Cut(file, "/test/")
	switch {
	case !isBeside || strings.Contains("/"+file, "/src/"):
		return java.ModuleOf(file)
	case targets[path.Base(module)]:
		return path.Dir(module)
	}
	return module
}

// inTestFolder also knows the layout of multiplatform projects that keep src and test side by side.
func inTestFolder(file, packageName string) bool {
	folders := strings.Split(path.Dir(file), "/")
	return java.InTestFolder(file, packageName) || !slices.Contains(folders, "src") && slices.Contains(folders, "test")
}
