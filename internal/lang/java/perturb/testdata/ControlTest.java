package sample;

import java.util.*;

/** Control flow and expressions that a careless rewrite would break. */
public class ControlTest extends Recorder {
    private int calls;

    public void testEmpty() {}

    public void testCountedLoops() {
        int i, j;
        for (i = 0, j = 5; i < j; i++, j--) record(i * j);
        for (int k = 0; k < 4; k++) {
            if (k == 2) continue; // skips the record
            record(k);
        }
        for (int k = 0; ; k++) { if (k > 1) break; }
        for (int k = 0; k < 2; k++) for (int m = 0; m < 2; m++) record(k + m);
        for (int k = 0; k < 2; k++) { record("once"); break; }
        while (i > 0) i--;
        do { j++; } while (j < 9);
        record(i + j);
    }

    public void testForEach() {
        int[] numbers = {1, 2, 3};
        int[] replaced = {4, 5};
        String grid[][] = {{"a"}, {"b"}};
        List<? extends Number> boxed = List.of(6, 7L);
        for (final long number : numbers) { if (number == 2) continue; record(number); }
        for (int number : replaced) { replaced = new int[0]; record(number); }
        for (String row[] : grid) record(row[0]);
        for (var number : boxed) record(number);
    }

    public void testBranches() {
        if (next() == 1) if (next() == 1) record("inner"); else record("dangling");
        if (next() == 0) { record("a"); } else if (next() == 4) { record("b"); } else record("c");
        final int chosen;
        if (calls > 2) { chosen = 1; } else { chosen = 2; }
        record(chosen);
    }

    public void testOrderOfArguments() {
        int n = 0;
        assertEquals(n++ + next(), next() - n);
        assertEquals(calls, next() - 1);
        assertEquals(null, nothing());
        assertTrue(anything(true));
        assertEquals("a\"b // c", "a\"b /* c */".replace("/* c */", "// c"));
        record(Integer.MIN_VALUE == -2147483648);
        record(10L);
    }

    public void testLiteralsKeepTheirText() {
        String block = """
            one  two
              // three
            """;
        byte small = 12;
        char letter = ' ';
        Map<String, List<Integer>> nested = new TreeMap<>();
        var inferred = small >> 1;
        Runnable later = () -> { record(small + "" + letter + inferred + nested); };
        later.run();
        record(block);
    }

    public void testEndsByThrowing() {
        record("before");
        throw new UnsupportedOperationException("on purpose");
    }

    public void testEndsInEndlessLoop() {
        while (true) {
            if (next() > 2) return;
            record(calls);
        }
    }

    public void testEndsInTry() {
        try {
            record(1 / calls);
            return;
        } catch (ArithmeticException expected) {
            throw new IllegalArgumentException("wrapped");
        } finally {
            synchronized (this) { record("finally"); }
        }
    }

    public void testFailingAssertion() {record("tight");assertEquals(1, 2);record("never");}

    private int next() { return ++calls; }

    private static Object nothing() { return null; }

    @SuppressWarnings("unchecked")
    private static <T> T anything(Object value) { return (T) value; }
}
