package neuroflake.launcher;

import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.testng.IInvokedMethod;
import org.testng.IInvokedMethodListener;
import org.testng.ITestNGMethod;
import org.testng.ITestResult;
import org.testng.TestListenerAdapter;

/**
 * Turns TestNG's events into attempts. TestNG does not say where a test's fixtures begin and end,
 * so an attempt stays open until something comes that cannot be part of it.
 */
final class TestngListener extends TestListenerAdapter implements IInvokedMethodListener {
  /** The ids of the tests that have started. */
  final Set<String> started = new HashSet<>();

  private final Report report;
  private final Map<String, Step> steps;
  private final Map<String, Integer> invocations = new HashMap<>();
  private final Map<Class<?>, Boolean> ordered = new HashMap<>();
  private Class<?> currentClass;
  private Report.Attempt ofClass;
  private Report.Attempt ofTest;
  private boolean testHasEnded;

  /** Takes the steps by the names of their classes. */
  TestngListener(Report report, Map<String, Step> steps) {
    this.report = report;
    this.steps = steps;
  }

  static TestName nameOf(ITestNGMethod method) {
    return new TestName(classOf(method).getName(), method.getMethodName(), "");
  }

  private static Class<?> classOf(ITestNGMethod method) {
    return method.getTestClass() == null
        ? method.getRealClass()
        : method.getTestClass().getRealClass();
  }

  private void enter(ITestNGMethod method) {
    if (classOf(method) != currentClass) {
      endClass();
      currentClass = classOf(method);
      report.turnTo(steps.get(currentClass.getName()));
      ofClass = report.begin(TestName.setUpOf(currentClass.getName()));
      ofClass.fixOrder(ordered.computeIfAbsent(currentClass, DeclaredOrder::inTestng));
    }
  }

  synchronized void endClass() {
    endTest();
    if (ofClass != null) {
      ofClass.end();
    }
    ofClass = null;
    currentClass = null;
  }

  private void endTest() {
    if (ofTest != null) {
      ofTest.end();
    }
    ofTest = null;
    testHasEnded = false;
  }

  private void beginTest() {
    if (testHasEnded) {
      endTest();
    }
    if (ofTest == null) {
      ofTest = report.beginUnnamed();
    }
  }

  @Override
  public synchronized void beforeInvocation(IInvokedMethod invoked, ITestResult result) {
    ITestNGMethod method = invoked.getTestMethod();
    if (invoked.isTestMethod() || method.isAfterMethodConfiguration()) {
      return;
    }
    enter(method);
    if (method.isBeforeMethodConfiguration()) {
      beginTest();
    } else {
      endTest();
    }
  }

  @Override
  public void afterInvocation(IInvokedMethod invoked, ITestResult result) {}

  @Override
  public synchronized void onTestStart(ITestResult test) {
    enter(test.getMethod());
    beginTest();
    if (ofTest.isNamed()) {
      return;
    }
    TestName name = nameOf(test.getMethod());
    int number = invocations.merge(name.id(), 1, Integer::sum);
    // Rows of a data provider and instances of a factory would otherwise look like retries.
    boolean isCase = number > 1 || test.getParameters().length > 0;
    started.add(name.id());
    ofTest.name(new TestName(name.className, name.method, isCase ? "[" + number + "]" : ""));
    ofTest.fixOrder(ordered.get(currentClass));
  }

  /** Returns the attempt of a test that has ended. Old versions do not start one that they skip. */
  private Report.Attempt ended(ITestResult test) {
    onTestStart(test);
    testHasEnded = true;
    return ofTest;
  }

  @Override
  public synchronized void onTestSuccess(ITestResult test) {
    ended(test);
  }

  @Override
  public synchronized void onTestFailedButWithinSuccessPercentage(ITestResult test) {
    ended(test);
  }

  @Override
  public synchronized void onTestFailure(ITestResult test) {
    ended(test).fail(test.getThrowable());
  }

  @Override
  public synchronized void onTestSkipped(ITestResult test) {
    Throwable cause = test.getThrowable();
    if (willBeRetried(test)) {
      ended(test).fail(cause);
    } else {
      ended(test).skip(cause == null ? null : cause.getMessage());
    }
  }

  /** TestNG reports a failure that it will retry as a skip, and only since version 7 says so. */
  private static boolean willBeRetried(ITestResult test) {
    try {
      Method wasRetried = ITestResult.class.getMethod("wasRetried");
      return (Boolean) wasRetried.invoke(test);
    } catch (ReflectiveOperationException e) {
      return test.getThrowable() instanceof AssertionError;
    }
  }

  @Override
  public synchronized void onConfigurationFailure(ITestResult result) {
    ITestNGMethod method = result.getMethod();
    enter(method);
    boolean aroundTest =
        method.isBeforeMethodConfiguration() || method.isAfterMethodConfiguration();
    (aroundTest && ofTest != null ? ofTest : ofClass).fail(result.getThrowable());
  }
}
