package neuroflake.launcher;

import java.lang.annotation.Annotation;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Set;
import junit.framework.TestCase;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Runs JUnit 3 and 4 tests. It is the last driver, and takes any class. */
final class Junit4Driver implements Driver {
  @Override
  public boolean run(Class<?> testClass, Step step) {
    JUnitCore core = new JUnitCore();
    core.addListener(new Listener(step));
    if (step.isOrdered() && TestCase.class.isAssignableFrom(testClass)) {
      // JUnit 3 cannot sort, and has no class fixtures to keep.
      for (String method : step.methods) {
        core.run(Request.method(testClass, method));
      }
      return true;
    }
    Request request = Request.aClass(testClass).filterWith(new Selection(step));
    if (step.isOrdered() && !fixesItsOrder(testClass)) {
      request = request.sortWith(Comparator.comparingInt(d -> step.position(d.getMethodName())));
    }
    core.run(request);
    return true;
  }

  private static boolean fixesItsOrder(Class<?> testClass) {
    for (Annotation annotation : testClass.getAnnotations()) {
      if (annotation.annotationType().getSimpleName().equals("FixMethodOrder")) {
        return true;
      }
    }
    return false;
  }

  private static final class Selection extends Filter {
    private final Step step;

    Selection(Step step) {
      this.step = step;
    }

    @Override
    public boolean shouldRun(Description description) {
      return description.isTest()
          ? step.includes(description.getClassName(), description.getMethodName())
          : description.getChildren().stream().anyMatch(this::shouldRun);
    }

    @Override
    public String describe() {
      return step.methods.toString();
    }
  }

  private static final class Listener extends RunListener {
    private final Step step;
    private final Set<Description> settled = new HashSet<>();

    Listener(Step step) {
      this.step = step;
    }

    @Override
    public void testStarted(Description test) {
      settled.remove(test);
      report(test, "started", null);
    }

    @Override
    public void testFailure(Failure failure) {
      settled.add(failure.getDescription());
      report(failure.getDescription(), "failed", failure.getException());
    }

    @Override
    public void testAssumptionFailure(Failure failure) {
      settled.add(failure.getDescription());
      report(failure.getDescription(), "skipped", failure.getException());
    }

    @Override
    public void testIgnored(Description test) {
      settled.add(test);
      report(test, "skipped", null);
    }

    @Override
    public void testFinished(Description test) {
      if (!settled.remove(test)) {
        report(test, "passed", null);
      }
    }

    private void report(Description test, String status, Throwable cause) {
      String name = test.getMethodName();
      boolean whole = name == null || name.equals("initializationError");
      step.report(test.getClassName(), whole ? "" : name, status, cause);
    }
  }
}
