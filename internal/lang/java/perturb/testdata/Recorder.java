package sample;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.*;

/** Runs the test methods of the named classes, and prints one line for each class with all that they did. */
public class Recorder {
    private static final List<String> events = new ArrayList<>();

    protected static void record(Object value) {
        events.add(value == null ? "null" : value.getClass().getSimpleName() + " " + value);
    }

    protected static void assertEquals(Object expected, Object actual) {
        record(expected);
        record(actual);
        assertTrue(Objects.equals(expected, actual));
    }

    protected static void assertTrue(boolean condition) {
        record(condition);
        if (!condition) throw new AssertionError();
    }

    public static void main(String[] classes) throws Exception {
        for (String name : classes) {
            events.clear();
            Class<?> type = Class.forName(name);
            Method[] methods = type.getDeclaredMethods();
            Arrays.sort(methods, Comparator.comparing(Method::getName));
            for (Method method : methods) {
                if (method.getName().startsWith("test")) run(type, method);
            }
            System.out.println("RECORD " + name + " " + events.toString().replace("\n", "\\n"));
        }
    }

    private static void run(Class<?> type, Method test) throws Exception {
        events.add(test.getName());
        try {
            test.invoke(type.getConstructor().newInstance());
        } catch (InvocationTargetException thrown) {
            events.add("threw " + thrown.getCause());
        }
    }
}
