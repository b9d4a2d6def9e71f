package perturb

import (
	"slices"
	"strings"
	"testing"
)

func TestExactRewrites(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ form, body, want string }{
		{"neutral-names", "int a = b; { int b = a; use(b, this.a, a()); } use(b);", "int v1 = b; { int v2 = v1; use(v2, this.a, a()); } use(b);"},
		{"neutral-names", "int a = v1;", "int v2 = v1;"},
		{"neutral-names", "run(x -> x, (y, z) -> y::z);", "run(v1 -> v1, (v2, v3) -> v2::z);"},
		{"neutral-names", "int a; new Runnable() { void run() { a++; } };", "int v1; new Runnable() { void run() { v1++; } };"},
		{"neutral-names", "int a, b; new Unknown(b) { void run() { a++; } };", "int a, v1; new Unknown(v1) { void run() { a++; } };"},
		{"extract-variable", "assertEquals(2, list.size());", "int value = 2; var value2 = list.size(); assertEquals(value, value2);"},
		{"extract-variable", "send(next(), 5L);", "long value = 5L; send(next(), value);"},
		{"extract-method", "go();", "steps(); } private void steps() { go();"},
		{"split-declaration", "int a = 1; final int b = 2;", "int a; a = 1; final int b = 2;"},
		{"rewrite-loop", "for (int i = 0; i < 2; i++) go();", "{ int i = 0; while (i < 2) { go(); i++; } }"},
		{"rewrite-loop", "while (more()) go();", "for (; more(); ) go();"},
		{"rewrite-loop", "int[] a; for (int b : a) go();", "int[] a; for (int index = 0; index < a.length; index++) { int b = a[index]; go(); }"},
		{"rewrite-loop", "Set<T> a; for (T b : a) go();", "Set<T> a; for (var cursor = a.iterator(); cursor.hasNext(); ) { T b = cursor.next(); go(); }"},
		{"invert-if", "if (a) b(); else { c(); }", "if (!(a)) { c(); } else { b(); }"},
		{"wrap-body", "go();", "for (int pass = 0; pass < 1; pass++) { go(); }"},
	} {
		method := func(body string) string { return "void t() { " + body + " }" }
		if got := perturb(t, method(c.body), c.form, Options{}); got != method(c.want) {
			t.Errorf("%s gave\n%s\nwant\n%s", c.form, got, method(c.want))
		}
	}
}

func TestEveryFormChangesTheFixtureRepeatably(t *testing.T) {
	t.Parallel()
	source := readFixture(t, "ControlTest")
	for _, form := range Forms() {
		first := perturb(t, source, form.Name, Options{Seed: 1})
		if first == source || first != perturb(t, source, form.Name, Options{Seed: 1}) {
			t.Errorf("%s changed nothing, or gave two results for one seed", form.Name)
		}
	}
	if perturb(t, source, "dead-code", Options{Seed: 1}) == perturb(t, source, "dead-code", Options{Seed: 2}) {
		t.Error("the seed makes no difference")
	}
}

func TestDecoysSuggestAnotherCause(t *testing.T) {
	t.Parallel()
	for _, label := range causes() {
		seen := map[string]bool{}
		for seed := range uint64(40) {
			got := perturb(t, "void t() { go(); }", "log-text", Options{Seed: seed, Label: label})
			for cause, d := range stressDecoys {
				if slices.ContainsFunc(d.phrases, func(phrase string) bool { return strings.Contains(got, phrase) }) {
					seen[cause] = true
				}
			}
		}
		if seen[label] || len(seen) != 4 {
			t.Errorf("a test of class %s got decoys of %v", label, seen)
		}
	}
}

func TestTrainingAndStressShareNoDecoy(t *testing.T) {
	t.Parallel()
	for _, training := range trainingDecoys {
		for _, stress := range stressDecoys {
			for _, item := range slices.Concat(training.names, training.phrases, training.code) {
				if slices.Contains(slices.Concat(stress.names, stress.phrases, stress.code, stress.objects), item) {
					t.Errorf("both use %q", item)
				}
			}
		}
	}
}

func TestOnlyTheChosenSoundMethodsChange(t *testing.T) {
	t.Parallel()
	const source = "class A { void a() { int x; } void b() { int y; } void c() { int z = ; } }"
	for method, want := range map[string]string{
		"":      "class A { void a() { int v1; } void b() { int v2; } void c() { int z = ; } }",
		"p.A#b": "class A { void a() { int x; } void b() { int v1; } void c() { int z = ; } }",
		"c":     source,
	} {
		if got := perturb(t, source, "neutral-names", Options{Method: method}); got != want {
			t.Errorf("method %q gave %s", method, got)
		}
	}
}

func TestLookup(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]Form{
		"print+if-false":             {Group: Training, Compiles: true},
		"print+while-false":          {Group: Removable},
		"rewrite-loop+rename":        {Group: Surviving, Compiles: true},
		"all-removable+rewrite-loop": {Group: Surviving, Compiles: true},
	} {
		if got, err := Lookup(name); err != nil || got.Group != want.Group || got.Compiles != want.Compiles {
			t.Errorf("%s: %+v, %v", name, got, err)
		}
	}
	for _, name := range []string{"", "rename+", "renam", strings.Repeat("rename+", maxSteps) + "rename"} {
		if _, err := Lookup(name); err == nil {
			t.Errorf("%q was accepted", name)
		}
	}
}

// FuzzApply checks that no form panics, or breaks the syntax of a sound source.
func FuzzApply(f *testing.F) {
	for _, class := range fixtures {
		for method := range strings.SplitSeq(readFixture(f, class), "\n\n") {
			f.Add(method, uint64(0))
		}
	}
	f.Fuzz(func(t *testing.T, source string, seed uint64) {
		parsed, err := Parse([]byte(source))
		if err != nil {
			return
		}
		for _, form := range Forms() {
			result, err := parsed.Apply(form.Name, Options{Seed: seed})
			if err != nil || parsed.ErrorLine() > 0 {
				continue
			}
			if again, err := Parse(result); err == nil && again.ErrorLine() > 0 {
				t.Errorf("%s broke line %d of\n%s", form.Name, again.ErrorLine(), result)
			}
		}
	})
}
