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

  /**
   * Takes a name like adds, adds[1] or adds(int)[1]. Some runners name a row after the class, as in
   * Cart[empty], and can no more run it alone than others can; so that is part of the variant too.
   */
  TestName(String owner, String name) {
    int row = owner.indexOf('[');
    className = row < 0 ? owner : owner.substring(0, row);
    int end = 0;
    while (end < name.length() && name.charAt(end) != '[' && name.charAt(end) != '(') {
      end++;
    }
    Matcher methodLast = end == 0 ? METHOD_LAST.matcher(name) : null;
    String rest = "";
    if (methodLast == null) {
      method = name.substring(0, end).trim();
      rest = name.startsWith("()", end) ? name.substring(end + 2) : name.substring(end);
    } else if (methodLast.matches()) {
      method = methodLast.group(2);
      rest = methodLast.group(1);
    } else {
      method = name;
    }
    variant = method.isEmpty() ? "" : owner.substring(className.length()) + rest;
  }

  TestName(String className, String method, String variant) {
    this.className = className;
    this.method = method;
    this.variant = variant.startsWith("()") ? variant.substring(2) : variant;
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
