package neuroflake.launcher;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.function.Predicate;
import junit.extensions.TestDecorator;
import junit.framework.Test;
import junit.framework.TestCase;
import junit.framework.TestSuite;

/** Builds and prunes the trees of tests that JUnit 3 runs. */
final class Junit3Suites {
  private Junit3Suites() {}

  static boolean hasSuiteMethod(Class<?> candidate) {
    try {
      Method suite = candidate.getMethod("suite");
      return Modifier.isStatic(suite.getModifiers())
          && Test.class.isAssignableFrom(suite.getReturnType());
    } catch (NoSuchMethodException e) {
      return false;
    }
  }

  static Test of(Class<?> testClass) {
    if (!hasSuiteMethod(testClass)) {
      return new TestSuite(testClass.asSubclass(TestCase.class));
    }
    try {
      return (Test) testClass.getMethod("suite").invoke(null);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Returns the tree with only the wanted test cases, or null if it has none. */
  static Test narrow(Test test, Predicate<Test> wanted) {
    if (test instanceof TestSuite) {
      TestSuite suite = (TestSuite) test;
      TestSuite kept = new TestSuite(suite.getName());
      for (int i = 0; i < suite.testCount(); i++) {
        Test child = narrow(suite.testAt(i), wanted);
        if (child != null) {
          kept.addTest(child);
        }
      }
      return kept.testCount() == 0 ? null : kept;
    }
    if (test instanceof TestDecorator) {
      Test inner = narrow(((TestDecorator) test).getTest(), wanted);
      return inner == null ? null : decorate((TestDecorator) test, inner);
    }
    return !(test instanceof TestCase) || wanted.test(test) ? test : null;
  }

  /** Keeps a decorator's set-up and teardown around fewer tests. It has no setter for them. */
  private static Test decorate(TestDecorator decorator, Test inner) {
    try {
      Field field = TestDecorator.class.getDeclaredField("fTest");
      field.setAccessible(true);
      field.set(decorator, inner);
      return decorator;
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
