package neuroflake.launcher;

import java.util.Optional;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs tests on the JUnit Platform, except those of JUnit 4, which it could not order. */
final class PlatformDriver implements Driver {
  /** The step being run, for the orderer that Jupiter creates by name. */
  static volatile Step current;

  @Override
  public boolean run(Class<?> testClass, Step step) {
    current = step;
    PostDiscoveryFilter selection = test -> FilterResult.includedIf(includes(step, test));
    LauncherDiscoveryRequestBuilder request =
        LauncherDiscoveryRequestBuilder.request()
            .selectors(DiscoverySelectors.selectClass(testClass))
            .filters(selection);
    if (step.isOrdered()) {
      request
          .configurationParameter("junit.jupiter.execution.parallel.enabled", "false")
          .configurationParameter(
              "junit.jupiter.testmethod.order.default", "neuroflake.launcher.JupiterOrder");
    }
    Listener listener = new Listener(step);
    LauncherFactory.create().execute(request.build(), listener);
    return listener.reported;
  }

  private static boolean includes(Step step, TestDescriptor test) {
    TestSource source = test.getSource().orElse(null);
    if (test.getUniqueId().getEngineId().equals(Optional.of("junit-vintage"))
        || !(source instanceof MethodSource)) {
      return false;
    }
    MethodSource method = (MethodSource) source;
    return step.includes(method.getClassName(), method.getMethodName());
  }

  private static final class Listener implements TestExecutionListener {
    private final Step step;
    private TestPlan plan;
    private volatile boolean reported;

    Listener(Step step) {
      this.step = step;
    }

    @Override
    public void testPlanExecutionStarted(TestPlan started) {
      plan = started;
    }

    @Override
    public void executionStarted(TestIdentifier test) {
      report(test, "started", null);
    }

    @Override
    public void executionSkipped(TestIdentifier test, String reason) {
      report(test, "skipped", null);
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
      String status = test.isTest() ? "passed" : "ended";
      if (result.getStatus() != TestExecutionResult.Status.SUCCESSFUL) {
        status = result.getStatus() == TestExecutionResult.Status.FAILED ? "failed" : "skipped";
      }
      report(test, status, result.getThrowable().orElse(null));
    }

    /** Names a parameter case or a dynamic test after the method that produced it. */
    private void report(TestIdentifier test, String status, Throwable cause) {
      MethodSource method = null;
      for (TestIdentifier at = test; at != null; at = plan.getParent(at).orElse(null)) {
        if (at.getSource().orElse(null) instanceof MethodSource) {
          method = (MethodSource) at.getSource().get();
        }
      }
      TestSource own = test.getSource().orElse(null);
      if (method != null) {
        reported = true;
        String name = method.getMethodName() + "[" + test.getUniqueId();
        step.report(method.getClassName(), name, status, cause);
      } else if (own instanceof ClassSource && !test.getUniqueId().contains("junit-vintage")) {
        reported = true;
        step.report(((ClassSource) own).getClassName(), "", status, cause);
      }
    }
  }
}
