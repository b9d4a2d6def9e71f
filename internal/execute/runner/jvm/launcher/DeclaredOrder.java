package neuroflake.launcher;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Tells whether a class declares the order of its tests, which no experiment may then change. */
final class DeclaredOrder {
  private static final List<String> ORDERING_RUNNERS =
      Arrays.asList("Suite", "Categories", "AllTests");

  private DeclaredOrder() {}

  static boolean inJunit4(Class<?> testClass) {
    Annotation fixed = Build.annotation(testClass, "org.junit.FixMethodOrder");
    Annotation runWith = Build.annotation(testClass, "org.junit.runner.RunWith");
    if (fixed != null) {
      return !Build.value(fixed, "value").toString().equals("DEFAULT");
    }
    if (runWith != null) {
      String runner = ((Class<?>) Build.value(runWith, "value")).getSimpleName();
      if (ORDERING_RUNNERS.contains(runner) || runner.contains("Order")) {
        return true;
      }
    }
    return Build.annotation(testClass, "org.junit.runner.OrderWith") != null;
  }

  static boolean inTestng(Class<?> testClass) {
    for (Class<?> type = testClass; type != null; type = type.getSuperclass()) {
      List<AnnotatedElement> elements = new ArrayList<>(Arrays.asList(type.getDeclaredMethods()));
      elements.add(type);
      for (AnnotatedElement element : elements) {
        Annotation test = Build.annotation(element, "org.testng.annotations.Test");
        if (test != null && ordersItself(test)) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean ordersItself(Annotation test) {
    return !Build.value(test, "priority").equals(0)
        || ((String[]) Build.value(test, "dependsOnMethods")).length > 0
        || ((String[]) Build.value(test, "dependsOnGroups")).length > 0;
  }

  /** Takes the orderer that the project has made its default, or an empty text. */
  static boolean inJupiter(Class<?> testClass, String defaultOrderer) {
    // Since JUnit 6, a nested class has the orderer of the class around it.
    for (Class<?> type = testClass; type != null; type = type.getEnclosingClass()) {
      Annotation order = find(type, "org.junit.jupiter.api.TestMethodOrder", new HashSet<>());
      if (order != null) {
        return !((Class<?>) Build.value(order, "value")).getName().endsWith("$Random");
      }
    }
    return !defaultOrderer.isEmpty() && !defaultOrderer.endsWith("$Random");
  }

  /** Looks where Jupiter does: at the type, its annotations, its interfaces and its ancestors. */
  private static Annotation find(Class<?> type, String name, Set<Class<?>> seen) {
    if (type == null || type.getName().startsWith("java.") || !seen.add(type)) {
      return null;
    }
    Annotation found = Build.annotation(type, name);
    for (Annotation annotation : type.getAnnotations()) {
      found = found != null ? found : find(annotation.annotationType(), name, seen);
    }
    for (Class<?> parent : type.getInterfaces()) {
      found = found != null ? found : find(parent, name, seen);
    }
    return found != null ? found : find(type.getSuperclass(), name, seen);
  }
}
