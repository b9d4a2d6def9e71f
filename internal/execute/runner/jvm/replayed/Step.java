package neuroflake.launcher;

import java.util.List;

/** One execution of a class, with its set-up and teardown around the chosen methods. */
final class Step {
  final String className;

  /** The methods to run, in order; or, in a step for a whole class, those to leave out. */
  final List<String> methods;

  private final int round;
  private final boolean wholeClass;
  private final Events events;

  /** Takes the round, the class, "only" or "except", and the methods. */
  Step(List<String> fields, Events events) {
    round = Integer.parseInt(fields.get(0));
    className = fields.get(1);
    wholeClass = fields.get(2).equals("except");
    methods = fields.subList(3, fields.size());
    this.events = events;
  }

  boolean includes(String owner, String name) {
    boolean listed = className.equals(owner) && methods.contains(method(name));
    return wholeClass != listed;
  }

  boolean isOrdered() {
    return !wholeClass && methods.size() > 1;
  }

  int position(String name) {
    return methods.indexOf(method(name));
  }

  /** Reports on a test, or on its class when the name is empty. */
  void report(String owner, String name, String status, Throwable cause) {
    String method = method(name);
    events.write(owner + "#" + method, name.substring(method.length()), round, status, cause);
  }

  /** Removes the parameters from a name like adds[1] or adds(int). */
  private static String method(String name) {
    return name == null ? "" : name.split("[\\[(]", 2)[0];
  }
}
