package neuroflake.launcher;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A test's name, in the parts that the build tools' reports are read into. */
final class TestName {
  /** JUnitParams before 1.0.5 names a case like "[0] a, b (method)". */
  private static final Pattern METHOD_LAST = Pattern.compile("(?s)(\\[\\d+\\] .*) \\((\\w+)\\)");

  final String className;

  /** Empty for the set-up and teardown of the class. */
  final String method;

  /** What tells the cases of one method apart, such as [1]. */
  final String variant;

  /** Takes a name like adds, adds[1] or adds(int)[1]. */
  TestName(String className, String name) {
    this.className = className;
    int end = 0;
    while (end < name.length() && name.charAt(end) != '[' && name.charAt(end) != '(') {
      end++;
    }
    if (end > 0) {
      method = name.substring(0, end).trim();
      variant = name.startsWith("()", end) ? name.substring(end + 2) : name.substring(end);
      return;
    }
    Matcher methodLast = METHOD_LAST.matcher(name);
    method = methodLast.matches() ? methodLast.group(2) : name;
    variant = methodLast.matches() ? methodLast.group(1) : "";
  }

  static TestName setUpOf(String className) {
    return new TestName(className, "");
  }

  boolean isSetUp() {
    return method.isEmpty();
  }

  String id() {
    return className + "#" + method;
  }
}
