package neuroflake.launcher;

import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/** Names the nodes of the JUnit Platform's tree as the build tools' reports do. */
final class PlatformNames {
  private static final TestName ENGINE = TestName.setUpOf("");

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
      TestName own = new TestName(parent.className, reported);
      return own.method.equals(parent.method)
          ? own
          : new TestName(parent.className, parent.method + "[" + reported + "]");
    }
    if (source instanceof MethodSource) {
      MethodSource method = (MethodSource) source;
      boolean namesMethod = reported.startsWith(method.getMethodName());
      return new TestName(method.getClassName(), namesMethod ? reported : method.getMethodName());
    }
    String owner =
        source instanceof ClassSource ? ((ClassSource) source).getClassName() : parent.className;
    if (node.isTest() && !reported.equals("initializationError") && !reported.equals(owner)) {
      return new TestName(owner.isEmpty() ? reported : owner, reported);
    }
    return TestName.setUpOf(owner);
  }
}
