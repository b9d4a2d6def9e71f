package neuroflake.launcher;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.testng.ITestNGListener;
import org.testng.ITestResult;
import org.testng.TestListenerAdapter;
import org.testng.TestNG;
import org.testng.annotations.Test;
import org.testng.xml.XmlClass;
import org.testng.xml.XmlInclude;
import org.testng.xml.XmlSuite;
import org.testng.xml.XmlTest;

/** Runs TestNG tests. Declared priorities and dependencies still decide the order first. */
final class TestngDriver implements Driver {
  @Override
  public boolean run(Class<?> testClass, Step step) {
    boolean annotated = testClass.isAnnotationPresent(Test.class);
    List<XmlInclude> included = new ArrayList<>();
    for (Method method : testClass.getMethods()) {
      annotated |= method.isAnnotationPresent(Test.class);
      if (step.includes(step.className, method.getName())) {
        included.add(new XmlInclude(method.getName(), step.position(method.getName())));
      }
    }
    if (annotated && !included.isEmpty()) {
      included.sort((a, b) -> a.getIndex() - b.getIndex());
      XmlClass selection = new XmlClass(testClass);
      selection.setIncludedMethods(included);
      XmlSuite suite = new XmlSuite();
      new XmlTest(suite).setXmlClasses(Collections.singletonList(selection));
      // Without its default listeners, TestNG writes no reports of its own.
      TestNG testng = new TestNG(false);
      testng.setXmlSuites(Collections.singletonList(suite));
      ITestNGListener listener = new Listener(step);
      testng.addListener(listener);
      testng.run();
    }
    return annotated;
  }

  private static final class Listener extends TestListenerAdapter {
    private final Step step;

    Listener(Step step) {
      this.step = step;
    }

    @Override
    public void onTestStart(ITestResult test) {
      report(test, "started");
    }

    @Override
    public void onTestSuccess(ITestResult test) {
      report(test, "passed");
    }

    @Override
    public void onTestFailure(ITestResult test) {
      report(test, "failed");
    }

    @Override
    public void onTestSkipped(ITestResult test) {
      // A failure that will be retried is reported as a skip.
      boolean failed = test.getThrowable() instanceof AssertionError;
      report(test, failed ? "failed" : "skipped");
    }

    @Override
    public void onConfigurationFailure(ITestResult method) {
      step.report(step.className, "", "failed", method.getThrowable());
    }

    private void report(ITestResult test, String status) {
      step.report(step.className, test.getMethod().getMethodName(), status, test.getThrowable());
    }
  }
}
