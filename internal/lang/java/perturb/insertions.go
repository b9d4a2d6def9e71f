package perturb

import "fmt"

// decoysPerMethod is the number of statements that a form inserts into a method.
const decoysPerMethod = 2

// insertStatements puts new statements at random reachable places of a method.
// Each must be able to complete, as javac sees it, and must not jump out of itself.
func (r *rewriter) insertStatements(method *node, statement func() string) {
	body := method.Child("body")
	var places []int32
	eachStatement(body, func(s *node) { places = append(places, s.Start) })
	if len(places) == 0 {
		places = append(places, body.Start+1)
	}
	for range decoysPerMethod {
		r.insertLine(pick(r.random, places), statement())
	}
}

// insertDecoyCode inserts statements made from one of the templates, whose %s
// stands for decoy code that must be unable to run.
func (r *rewriter) insertDecoyCode(method *node, templates ...string) {
	r.insertStatements(method, func() string { return fmt.Sprintf(r.fill(r.oneOf(templates...)), r.decoyCode()) })
}

// insertDecoyWords inserts statements made from one of the templates, whose %s stands for a decoy phrase.
func (r *rewriter) insertDecoyWords(method *node, templates ...string) {
	r.insertStatements(method, func() string { return fmt.Sprintf(r.fill(r.oneOf(templates...)), r.decoyPhrase()) })
}

func addIfFalse(r *rewriter, method *node) { r.insertDecoyCode(method, "if (false) { %s }") }

func addEmptyTry(r *rewriter, method *node) {
	r.insertDecoyCode(method, "try { } catch (RuntimeException $a) { %s }")
}

func addLineComment(r *rewriter, method *node) { r.insertDecoyWords(method, "// %s\n") }

func addPrint(r *rewriter, method *node) { r.insertDecoyWords(method, `System.out.println("%s");`) }

func addUnusedString(r *rewriter, method *node) { r.insertDecoyWords(method, `String $a = "%s";`) }

func addDeadBranch(r *rewriter, method *node) {
	r.insertDecoyCode(method,
		"if (1 > 2) { %s }",
		"if (!true) { %s }",
		"if (2 + 2 == 5) { %s }",
		"if (3 < 4 && 7 != 7) { %s }",
		"if (0 == 0) { } else { %s }")
}

func addWhileFalse(r *rewriter, method *node) { r.insertDecoyCode(method, "while (false) { %s }") }

// addAfterReturn hides the return in an if, because javac refuses code after a bare one.
func addAfterReturn(r *rewriter, method *node) {
	if body := method.Child("body"); isVoid(method) && completes(body) {
		r.insertLine(body.End-1, "if (true) { return; } "+r.decoyCode())
	}
}

func addDeadHandler(r *rewriter, method *node) {
	r.insertDecoyCode(method,
		"try { int $a = 0; } catch (Error $b) { %s }",
		"try { long $a = 1L; } catch (IllegalStateException | ArithmeticException $b) { %s }")
}

func addBlockComment(r *rewriter, method *node) {
	r.insertStatements(method, func() string { return "/* " + r.decoyPhrase() + ": " + r.decoyCode() + " */" })
}

func addLogText(r *rewriter, method *node) {
	r.insertDecoyWords(method, `System.err.printf("%s%%n");`, `java.util.logging.Logger.getGlobal().finest("%s");`)
}

func addUnusedLiteral(r *rewriter, method *node) {
	r.insertStatements(method, func() string {
		return r.fill(r.oneOf("long $a = 5000L;", "final int $a = 8;", "boolean $a = true;", "double $a = 0.25;"))
	})
}

func addOpaquePredicate(r *rewriter, method *node) {
	r.insertDecoyCode(method,
		`if ("ready".isEmpty()) { %s }`,
		"if (Math.abs(7) < 0) { %s }",
		`if (Integer.parseInt("4") %% 2 == 1) { %s }`,
		`int $a = "ab".length(); if ($a * ($a + 1) %% 2 != 0) { %s }`)
}

func addUnusedLambda(r *rewriter, method *node) {
	r.insertDecoyCode(method, "Runnable $a = () -> { %s };", "java.util.function.IntConsumer $a = $b -> { %s };")
}

func addUnusedClass(r *rewriter, method *node) {
	r.insertStatements(method, func() string {
		return fmt.Sprintf("class %s { void perform() { %s } }", r.fresh("Spare"), r.decoyCode())
	})
}

func addEmptyLoop(r *rewriter, method *node) {
	r.insertDecoyCode(method, `for (int $a = "".length(); $a > 0; $a--) { %s }`, "for (String $a : new String[0]) { %s }")
}

func addUnmatchedCase(r *rewriter, method *node) {
	r.insertDecoyCode(method, `switch ("on".length()) { case 3: %s break; default: break; }`)
}

func addUnusedObject(r *rewriter, method *node) {
	r.insertStatements(method, func() string { return r.fill(pick(r.random, r.decoys.objects)) })
}
