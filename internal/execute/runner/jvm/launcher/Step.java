package neuroflake.launcher;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** One execution of a class, with its set-up and teardown around the chosen methods. */
final class Step {
  final int round;

  /** The agent's condition, or null for that of the plan. */
  final String condition;

  final String className;

  private final Map<String, Integer> positions = new LinkedHashMap<>();
  private boolean wholeClass;

  Step(int round, String condition, String className) {
    this.round = round;
    this.condition = condition.isEmpty() ? null : condition;
    this.className = className;
  }

  /** Takes an empty name for all the tests of the class. */
  void add(String method) {
    if (method.isEmpty()) {
      wholeClass = true;
    } else {
      positions.putIfAbsent(method, positions.size());
    }
  }

  /** Returns the methods to run, in order. */
  Set<String> methods() {
    return positions.keySet();
  }

  boolean isWholeClass() {
    return wholeClass;
  }

  boolean includes(TestName test) {
    return position(test) >= 0;
  }

  /** Returns a test's place in the step, or -1. */
  int position(TestName test) {
    int otherwise = wholeClass ? positions.size() : -1;
    return test.className.equals(className) ? positions.getOrDefault(test.method, otherwise) : -1;
  }

  /** Returns the name of the outermost class. */
  String topClass() {
    int dollar = className.indexOf('$', className.lastIndexOf('.') + 2);
    return dollar < 0 ? className : className.substring(0, dollar);
  }
}
