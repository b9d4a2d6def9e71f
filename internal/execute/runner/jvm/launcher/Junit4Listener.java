package neuroflake.launcher;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.Ignore;
import org.junit.runner.Description;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Turns JUnit 4's events into attempts. */
final class Junit4Listener extends RunListener {
  private final Report report;
  private final Map<Description, Report.Attempt> running = new LinkedHashMap<>();
  private final Map<String, Boolean> ordered = new LinkedHashMap<>();
  private Class<?> root;
  private Report.Attempt ofClass;

  Junit4Listener(Report report) {
    this.report = report;
  }

  /** Reads a name like method(Class), as JUnit does itself only since version 4.6. */
  static TestName nameOf(Description test) {
    String shown = test.getDisplayName();
    int bracket = shown.lastIndexOf('(');
    if (bracket < 0 || !shown.endsWith(")")) {
      return TestName.setUpOf(shown);
    }
    String name = shown.substring(0, bracket);
    String className = shown.substring(bracket + 1, shown.length() - 1);
    return new TestName(className, name.startsWith("initializationError") ? "" : name);
  }

  /** Comes before the class's runner is made, since that may already run its code. */
  void beginClass(Class<?> testClass) {
    root = testClass;
    ordered.clear();
    ofClass = report.begin(TestName.setUpOf(root.getName()));
    ofClass.fixOrder(isOrdered(root, root.getName()));
  }

  void endClass() {
    for (Report.Attempt unfinished : running.values()) {
      unfinished.miss("its runner never said how it ended");
      unfinished.end();
    }
    running.clear();
    ofClass.end();
  }

  @Override
  public void testStarted(Description test) {
    TestName name = nameOf(test);
    if (!name.isSetUp() && !running.containsKey(test)) {
      Report.Attempt attempt = report.begin(name);
      attempt.fixOrder(isOrdered(name));
      running.put(test, attempt);
    }
  }

  /** Says whether the order of a class's tests is given when they are run through a root class. */
  static boolean isOrdered(Class<?> root, String className) {
    if (DeclaredOrder.inJunit4(root) || Junit3Suites.hasSuiteMethod(root)) {
      return true;
    }
    // The members of a suite run in its order.
    return !className.equals(root.getName());
  }

  private boolean isOrdered(TestName test) {
    return ordered.computeIfAbsent(test.className, className -> isOrdered(root, className));
  }

  @Override
  public void testFinished(Description test) {
    Report.Attempt attempt = running.remove(test);
    if (attempt != null) {
      attempt.end();
    }
  }

  @Override
  public void testFailure(Failure failure) {
    tell(failure.getDescription(), attempt -> attempt.fail(failure.getException()));
  }

  /** Overrides a method that JUnit has had since version 4.5. */
  public void testAssumptionFailure(Failure failure) {
    tell(failure.getDescription(), attempt -> attempt.skip(failure.getMessage()));
  }

  @Override
  public void testIgnored(Description test) {
    Ignore ignore = test.getAnnotation(Ignore.class);
    tell(test, attempt -> attempt.skip(ignore == null ? null : ignore.value()));
  }

  /** Finds the attempt that an event is about, which may not have been started. */
  private void tell(Description subject, Consumer<Report.Attempt> news) {
    TestName name = nameOf(subject);
    if (running.containsKey(subject)) {
      news.accept(running.get(subject));
    } else if (name.isSetUp() && (isRoot(name) || Build.find(name.className) == null)) {
      news.accept(ofClass);
    } else {
      Report.Attempt attempt = report.announce(name);
      attempt.fixOrder(isOrdered(name));
      news.accept(attempt);
      attempt.end();
    }
  }

  private boolean isRoot(TestName name) {
    return name.className.equals(root.getName());
  }
}
