package sample;

import module java.base;
import static java.lang.annotation.ElementType.*;
import java.util.List;

// Each member below holds one form of Java 8 to 25. The file compiles with javac 25.
class Modern {
    @Target({TYPE_USE, TYPE_PARAMETER}) @interface N { int[] value() default {}; }

    sealed interface Shape permits Point, Line, Shape.Box, Open { record Box<T>(T content) implements Shape {} }

    record Point(int x, int y) implements Shape { Point { if (x < 0) throw new Error(); } }

    record Line(Point from, @N Point... to) implements Shape {}

    non-sealed interface Open extends Shape {}

    enum Colour { RED { @Override int f() { return 1; } }, GREEN,; int f() { return 0; } }

    void annotatedVarargs(String @N ... names) {}

    void annotatedVarargsWithArguments(int a, String @N({1, 2}) [] @Modern.N(value = 3) ... names) {}

    void annotatedTypes(java.util.@N List<@N ? extends @N Object> a, Map.@N Entry<String, int @N []> b) throws @N Exception {}

    void annotatedCreation() { Object a = new @N String @N [1] @N [], b = new java.util.@N ArrayList<>(), c = (@N String) null; }

    void receiver(@N Modern this, int a) {}

    class Inner { Inner(Modern Modern.this) {} }

    class Sub extends Inner { Sub(Modern m) { m.super(); } }

    void references() { Object a = (Runnable & Serializable) () -> {}; IntFunction<int[]> b = int[]::new; Supplier<List<String>> c = ArrayList<String>::new, d = List::<String>of; }

    void annotatedReference() { Function<String, Object> a = @N String::length; }

    void resources(Reader r) throws Exception { try (r; var s = new StringReader("");) {} }

    void lambdaVar() { BinaryOperator<Integer> f = (final var a, @Deprecated var b) -> a + b; }

    int switches(int a) { return switch (a) { case 1, 2 -> 3; default -> { yield (a); } } + switch (a) { default: yield -1; }; }

    String textBlock() { return """
        a "b" ""\" \s \
        c\
        """; }

    void locals() { record A() {} enum B {} interface C {} }

    boolean typePattern(Object o) { return o instanceof final String s && s.isEmpty() || o instanceof List<?> l; }

    boolean annotatedPattern(Object o) { return o instanceof @Deprecated final String s; }

    boolean recordPattern(Object o) { return o instanceof Line(Point(var x, int y), Point[] rest); }

    boolean qualifiedPattern(Object o) { return o instanceof sample.Modern.Line(Modern.Point(int x, int y), var rest); }

    boolean genericPattern(Shape.Box<String> o) { return o instanceof Shape.Box<String>(String s); }

    boolean finalComponent(Object o) { return o instanceof Point(final int x, @Deprecated int y); }

    void qualifiedCase(Object o) { switch (o) { case Shape.Box(String s) when s.isEmpty() -> {} case Modern.Point(int x, int y) -> {} default -> {} } }

    void finalCase(Object o) { switch (o) { case final String s -> {} case @Deprecated Integer i -> {} case int[] a -> {} default -> {} } }

    void nullCase(Object o) { switch (o) { case Colour.RED -> {} case null, default -> {} } }

    void guardBeforeArrow(Object o, boolean ok) { switch (o) { case String s when ok -> {} case Integer i when (ok) -> {} case Long l when i(l) && ok -> {} default -> {} } }

    boolean i(long l) { return true; }

    void unnamed(List<Object> all) { for (var _ : all) { try (var _ = new StringReader("")) { int _ = 1; } catch (Exception _) { all.forEach(_ -> {}); } } BinaryOperator<Object> f = (_, _) -> 1; }

    void unnamedPatterns(Object o) { if (o instanceof Point(int _, _)) {} switch (o) { case String _ -> {} default -> {} } }

    void severalPatterns(Object o) { switch (o) { case Point _, Line(_, _), Shape.Box<?> _ when o != null -> {} default -> {} } }

    static class Early extends Exception { int a; Early(int a) { if (a < 0) throw new Error(); this.a = a; super("x"); } Early() { int b = 1; this(b); } }

    void contextualWords(int record, int when, int module, int sealed, int permits, int open, int to, int with, int var, int yield) { record = when + module + sealed + permits + open + to + with + var + yield; sealed++; }

    void when() { when(); this.yield(); record(); }

    void yield() {}

    void record() {}

    void literals() { double a = 0x1.8p1 + 1_0e-1_0 + .5f + 0b1_0L + 0_7 + 1.d + 09.5 + 09f + 0xA__B + 0x1p01; char b = '\u0041', c = '\'', d = '\177'; }

    void caf\u00e9() { int \uuu0061b = 1; ab++; }

    void \uD835\uDC00stral() {}

    void currency€£(int $¥) {}

    p\u0075blic void escapedKeyword() \u007b int a = 1\u003b \u007d

    void escapedQuotes() { String a = \u0022x\u0022, b = "\u005c"", c = "\\u0022"; char d = '\u005c\u005c'; }

    // An escaped line break ends a comment: \u000a void afterComment() {}

    int oldArrays(int a[])[] { label: ; return a; };
}
