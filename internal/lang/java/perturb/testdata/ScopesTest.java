package sample;

import java.io.StringReader;
import java.util.*;
import java.util.function.*;

/** Names that a careless renaming would confuse. */
public class ScopesTest extends Recorder {
    enum Colour { red, green }

    static class Base {
        int total = 100;
        int read() { return 0; }
    }

    int count = 7;
    int v1 = 11;
    String reader = "field";
    Object item = "field item";

    public void testLocalHidesFieldOnlyFromItsDeclaration() {
        record(count);
        {
            int count = 1;
            record(count + this.count + v1);
        }
        record(count);
        int before = count, count = before + 1, after = count;
        assertEquals(8, after);
    }

    public void testLocalNamedLikeMethodLabelAndMember() {
        int size = 2;
        int length = 3;
        List<Integer> list = new ArrayList<>(Arrays.asList(size, length));
        size:
        for (int i = 0; i < size; i++) {
            for (int j = 0; j < length; j++) {
                if (j == 1) continue size;
                if (i == 1) break size;
                record(i + ":" + j);
            }
        }
        IntSupplier supplier = list::size;
        @SuppressWarnings(value = "unused") int value = new int[size].length;
        record(list.size() + supplier.getAsInt() + value);
    }

    public void testAnonymousClassFields() {
        int total = 1;
        int own = 2;
        int captured = 3;
        Base base = new Base() {
            int read() { return total; }
        };
        Runnable task = new Runnable() {
            public void run() { record(own + captured); }
            int own = 20;
        };
        task.run();
        record(base.read() + total + own);
    }

    public void testLocalTypes() {
        int left = 5;
        record Pair(int left, int right) {
            Pair(int left, int right) { this.left = left; this.right = right; }
            int sum() { return left + right; }
        }
        class Counter {
            int next(int step) { return left + step; }
        }
        record(new Pair(1, 2).sum() + new Counter().next(left));
    }

    public void testCaseLabels() {
        Colour red = Colour.green;
        final int two = 2;
        switch (red) {
            case red: int shared = 1; record(shared); break;
            case green: shared = 2; record(shared);
        }
        int result = switch (count - 5) {
            case two -> { int count = 4; yield count * two; }
            default -> count;
        };
        record(result);
    }

    public void testResourcesAndHandlers() throws Exception {
        StringReader outer = new StringReader("z");
        try (StringReader reader = new StringReader("ab"); outer) {
            record(reader.read());
            throw new IllegalStateException("stop");
        } catch (IllegalStateException | ArithmeticException failure) {
            record(reader + failure.getMessage());
        } finally {
            record(reader);
        }
    }

    public void testLambdasAndLoopVariables() {
        BinaryOperator<Integer> add = (count, other) -> count + other;
        Function<String, Function<String, String>> join = a -> (String b) -> a + b;
        for (Object item : List.of(item, count)) record(item);
        record(add.apply(count, 1) + join.apply("x").apply("y") + item);
        record(sum(1, 2, 3));
    }

    public void testPatterns() {
        Object thing = "text";
        if (thing instanceof Integer item) {
            record(item + 1);
        } else {
            record(item);
        }
        if (!(thing instanceof String text)) return;
        record(text.length());
    }

    public void testParenthesisedNameIsNoCast() {
        int a = 9, b = 4;
        record((a) - b);
        record((a) + (b));
        record(a < b | b > a);
    }

    private static int sum(int first, int... rest) {
        int result = first;
        for (int each : rest) result += each;
        return result;
    }
}
