package neuroflake.launcher;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/** Names the nodes of the JUnit Platform's tree as the build tools' reports do. */
final class PlatformNames {
  private static final TestName ENGINE = TestName.setUpOf("");
  private static final Pattern CLASS_ROW = Pattern.compile("class-template-invocation:#(\\d+)");

  private PlatformNames() {}

  static TestName of(TestDescriptor node) {
    TestDescriptor parent = node.getParent().orElse(null);
    return parent == null ? ENGINE : of(TestIdentifier.from(node), of(parent));
  }

  static TestName of(TestIdentifier node, TestPlan plan) {
    TestIdentifier parent = plan.getParent(node).orElse(null);
    return parent == null ? ENGINE : of(node, of(parent, plan));
  }

  private static TestName of(TestIdentifier node, TestName parent) {
    TestSource source = node.getSource().orElse(null);
    String reported = node.getLegacyReportingName();
    if (!parent.isSetUp()) {
      // A parameter case or a dynamic test belongs to the method that produced it.
      return reported.startsWith(parent.method)
          ? new TestName(parent.className, parent.method, afterMethod(reported, parent.method))
          : new TestName(parent.className, parent.method, parent.variant + "[" + reported + "]");
    }
    if (source instanceof MethodSource) {
      // The source has the whole name of a method, which in Kotlin may hold brackets.
      String method = ((MethodSource) source).getMethodName();
      String className = ((MethodSource) source).getClassName();
      return node.getUniqueId().startsWith("[engine:junit-vintage]")
          ? new TestName(className, reported)
          : new TestName(className, method, afterMethod(reported, method) + classRows(node));
    }
    String owner =
        source instanceof ClassSource ? ((ClassSource) source).getClassName() : parent.className;
    if (node.isTest() && !reported.equals("initializationError") && !reported.equals(owner)) {
      return new TestName(owner.isEmpty() ? reported : owner, reported);
    }
    return TestName.setUpOf(owner);
  }

  /** Tells apart the rows of a parameterised class, which would otherwise look like retries. */
  private static String classRows(TestIdentifier node) {
    StringBuilder rows = new StringBuilder();
    for (Matcher row = CLASS_ROW.matcher(node.getUniqueId()); row.find(); ) {
      rows.append('[').append(row.group(1)).append(']');
    }
    return rows.toString();
  }

  private static String afterMethod(String reported, String method) {
    return reported.startsWith(method) ? reported.substring(method.length()) : "";
  }
}
