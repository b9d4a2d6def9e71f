package neuroflake.launcher;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/** Turns the JUnit Platform's events into attempts. */
final class PlatformListener implements TestExecutionListener {
  private static final String JUPITER = "[engine:junit-jupiter]";
  private static final String VINTAGE = "[engine:junit-vintage]";

  private final Report report;
  private final List<Step> steps;
  private final String defaultOrderer;
  private final Map<String, Step> stepOfClass = new HashMap<>();
  private final Map<String, Boolean> ordered = new HashMap<>();
  private final Map<TestIdentifier, Report.Attempt> running = new HashMap<>();
  private final Deque<TestIdentifier> upcoming = new ArrayDeque<>();
  private TestPlan plan;
  private Throwable engineFailure;

  PlatformListener(Report report, List<Step> steps, String defaultOrderer) {
    this.report = report;
    this.steps = steps;
    this.defaultOrderer = defaultOrderer;
    for (Step step : steps) {
      stepOfClass.put(step.topClass(), step);
    }
  }

  /** Says whether a class declares its order, or runs in a suite or an engine that has its own. */
  static boolean keepsOrder(String uniqueId, String className, String defaultOrderer) {
    Class<?> testClass = Build.find(className);
    if (testClass != null && uniqueId.startsWith(JUPITER)) {
      return DeclaredOrder.inJupiter(testClass, defaultOrderer);
    }
    if (testClass != null && uniqueId.startsWith("[engine:testng]")) {
      return DeclaredOrder.inTestng(testClass);
    }
    return testClass == null
        || !uniqueId.startsWith(VINTAGE + "/[runner:" + className + "]")
        || DeclaredOrder.inJunit4(testClass);
  }

  void rethrowEngineFailure() {
    if (engineFailure != null) {
      throw new IllegalStateException("a test engine failed: " + engineFailure, engineFailure);
    }
  }

  @Override
  public synchronized void testPlanExecutionStarted(TestPlan started) {
    plan = started;
    report.turnTo(steps.isEmpty() ? null : steps.get(0));
  }

  @Override
  public synchronized void executionStarted(TestIdentifier node) {
    if (node.getUniqueId().equals(JUPITER)) {
      upcoming.addAll(plan.getChildren(node));
      beginNextClass();
    } else {
      attemptOf(node);
    }
  }

  /** Jupiter initialises a class with static extensions before it says that the class starts. */
  private void beginNextClass() {
    if (!upcoming.isEmpty()) {
      attemptOf(upcoming.peek());
    }
  }

  /** Returns the attempt of a node, which begins now unless it has; null for an engine. */
  private Report.Attempt attemptOf(TestIdentifier node) {
    Report.Attempt attempt = running.get(node);
    if (attempt != null) {
      return attempt;
    }
    TestName name = PlatformNames.of(node, plan);
    if (name.className.isEmpty()) {
      return null;
    }
    report.turnTo(stepOfClass.get(name.className));
    attempt = isGroup(node) ? report.announce(name) : report.begin(name);
    attempt.fixOrder(
        ordered.computeIfAbsent(
            name.className, owner -> keepsOrder(node.getUniqueId(), owner, defaultOrderer)));
    running.put(node, attempt);
    return attempt;
  }

  /** A group, such as a parameterised method, is neither a test nor a class. */
  private static boolean isGroup(TestIdentifier node) {
    return !node.isTest() && !(node.getSource().orElse(null) instanceof ClassSource);
  }

  @Override
  public synchronized void executionSkipped(TestIdentifier node, String reason) {
    Report.Attempt attempt = attemptOf(node);
    if (attempt == null) {
      return;
    }
    // Reports list each test of a skipped class.
    for (TestIdentifier child : plan.getChildren(node)) {
      executionSkipped(child, reason);
    }
    attempt.skip(reason);
    end(node);
  }

  @Override
  public synchronized void executionFinished(TestIdentifier node, TestExecutionResult result) {
    Throwable cause = result.getThrowable().orElse(null);
    Report.Attempt attempt = running.get(node);
    boolean failed = result.getStatus() == TestExecutionResult.Status.FAILED;
    if (attempt == null) {
      engineFailure = failed ? cause : engineFailure;
      return;
    }
    if (failed) {
      attempt.fail(cause);
    } else if (result.getStatus() == TestExecutionResult.Status.ABORTED) {
      attempt.skip(cause == null ? null : cause.getMessage());
    }
    end(node);
  }

  private void end(TestIdentifier node) {
    Report.Attempt attempt = running.remove(node);
    if (isGroup(node)) {
      attempt.endGroup();
    } else {
      attempt.end();
    }
    if (node.equals(upcoming.peek())) {
      upcoming.remove();
      beginNextClass();
    }
  }
}
