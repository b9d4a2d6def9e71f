package neuroflake.launcher;

import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import junit.framework.AssertionFailedError;
import junit.framework.Test;
import junit.framework.TestCase;
import junit.framework.TestListener;
import junit.framework.TestResult;

/** Runs the tests of a project that has JUnit 3 alone. */
final class Junit3Driver implements Driver, TestListener {
  private final Build build;
  private final Set<String> started = new HashSet<>();
  private Class<?> root;
  private Report.Attempt ofClass;
  private Report.Attempt ofTest;

  Junit3Driver(Build build) {
    this.build = build;
  }

  @Override
  public Map<String, List<TestName>> list(List<Class<?>> classes) {
    return Build.byClass(classes, this::testsOf);
  }

  private List<TestName> testsOf(Class<?> candidate) {
    List<TestName> tests = new ArrayList<>();
    if (isTestClass(candidate)) {
      Junit3Suites.narrow(Junit3Suites.of(candidate), test -> tests.add(nameOf(test)));
    }
    tests.removeIf(test -> !build.selects(test));
    return tests;
  }

  @Override
  public void runAll() {
    for (Class<?> candidate : build.classes()) {
      execute(candidate, build::selects);
    }
  }

  @Override
  public int run(List<Step> steps) {
    Step step = steps.get(0);
    build.report.turnTo(step);
    started.clear();
    Class<?> own = Build.find(step.className);
    if (!build.namesClass(step.className)) {
      for (Class<?> candidate : build.classes()) {
        own = testsOf(candidate).stream().anyMatch(step::includes) ? candidate : own;
      }
    }
    if (own != null && (step.isWholeClass() || Junit3Suites.hasSuiteMethod(own))) {
      execute(own, step::includes);
    } else if (own != null) {
      for (String method : step.methods()) {
        execute(own, test -> test.method.equals(method));
      }
    }
    build.reportAbsent(step, started);
    return 1;
  }

  private void execute(Class<?> testClass, Predicate<TestName> wanted) {
    if (!isTestClass(testClass)) {
      return;
    }
    root = testClass;
    ofClass = build.report.begin(TestName.setUpOf(testClass.getName()));
    try {
      Test tree = Junit3Suites.narrow(Junit3Suites.of(root), test -> wanted.test(nameOf(test)));
      TestResult result = new TestResult();
      result.addListener(this);
      if (tree != null) {
        tree.run(result);
      }
    } catch (RuntimeException | LinkageError e) {
      ofClass.fail(e);
    }
    ofClass.end();
  }

  private static boolean isTestClass(Class<?> candidate) {
    return !Modifier.isAbstract(candidate.getModifiers())
        && (TestCase.class.isAssignableFrom(candidate) || Junit3Suites.hasSuiteMethod(candidate));
  }

  private static TestName nameOf(Test test) {
    String name = test instanceof TestCase ? ((TestCase) test).getName() : test.toString();
    return new TestName(test.getClass().getName(), String.valueOf(name));
  }

  @Override
  public void startTest(Test test) {
    started.add(nameOf(test).method);
    ofTest = build.report.begin(nameOf(test));
    ofTest.fixOrder(Junit3Suites.hasSuiteMethod(root));
  }

  @Override
  public void addError(Test test, Throwable cause) {
    (ofTest == null ? ofClass : ofTest).fail(cause);
  }

  @Override
  public void addFailure(Test test, AssertionFailedError cause) {
    addError(test, cause);
  }

  @Override
  public void endTest(Test test) {
    ofTest.end();
    ofTest = null;
  }
}
