package neuroflake.launcher;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.testng.annotations.Test;

/** Reads TestNG's annotations. TestNG itself only does so once it has made a class's instance. */
final class TestngClasses {
  private static final String PACKAGE = "org.testng.annotations.";

  /** These act beyond their own class, so such a class takes part in every run. */
  private static final List<String> SUITE_WIDE =
      Arrays.asList(
          "BeforeSuite", "AfterSuite", "BeforeTest", "AfterTest", "BeforeGroups", "AfterGroups",
          "Listeners", "ObjectFactory", "Factory");

  private TestngClasses() {}

  static boolean usesTestng(Class<?> type) {
    return has(type, name -> true);
  }

  static boolean actsOnSuite(Class<?> type) {
    return has(type, SUITE_WIDE::contains);
  }

  static boolean hasFactory(Class<?> type) {
    return has(type, "Factory"::equals);
  }

  private static boolean has(Class<?> testClass, Predicate<String> wanted) {
    if (Modifier.isAbstract(testClass.getModifiers())) {
      return false;
    }
    List<AnnotatedElement> elements = new ArrayList<>(methods(testClass));
    for (Class<?> type = testClass; type != null; type = type.getSuperclass()) {
      elements.add(type);
    }
    return elements.stream().anyMatch(element -> isAnnotated(element, wanted));
  }

  private static boolean isAnnotated(AnnotatedElement element, Predicate<String> wanted) {
    for (Annotation annotation : element.getAnnotations()) {
      String name = annotation.annotationType().getName();
      if (name.startsWith(PACKAGE) && wanted.test(name.substring(PACKAGE.length()))) {
        return true;
      }
    }
    return false;
  }

  private static List<Method> methods(Class<?> testClass) {
    List<Method> methods = new ArrayList<>();
    try {
      for (Class<?> type = testClass; type != null && type != Object.class; ) {
        methods.addAll(Arrays.asList(type.getDeclaredMethods()));
        type = type.getSuperclass();
      }
      for (Method method : testClass.getMethods()) {
        if (method.isDefault()) {
          methods.add(method);
        }
      }
    } catch (LinkageError e) {
      methods.clear();
    }
    return methods;
  }

  /** Returns the methods that are tests, by their own annotation or by that of their class. */
  static List<Method> tests(Class<?> testClass) {
    List<Method> tests = methods(testClass);
    tests.removeIf(method -> annotations(method, testClass).isEmpty());
    return tests;
  }

  /** Returns the annotations of a test's method and of its class, or none if it is no test. */
  static List<Test> annotations(Method method, Class<?> testClass) {
    List<Test> annotations = new ArrayList<>();
    if (method.isAnnotationPresent(Test.class)) {
      annotations.add(method.getAnnotation(Test.class));
    } else if (!Modifier.isPublic(method.getModifiers())
        || method.getReturnType() != void.class
        || isAnnotated(method, name -> !name.equals("Parameters"))
        || ofClass(method.getDeclaringClass()) == null) {
      return annotations;
    }
    if (ofClass(testClass) != null) {
      annotations.add(ofClass(testClass));
    }
    return annotations;
  }

  private static Test ofClass(Class<?> testClass) {
    for (Class<?> type = testClass; type != null; type = type.getSuperclass()) {
      if (type.isAnnotationPresent(Test.class)) {
        return type.getAnnotation(Test.class);
      }
    }
    return null;
  }

  static boolean dependsOnOtherClasses(Class<?> testClass) {
    return anyTest(
        testClass,
        test ->
            test.dependsOnGroups().length > 0
                || String.join(" ", test.dependsOnMethods()).matches(".*\\w\\.\\w.*"));
  }

  private static boolean anyTest(Class<?> testClass, Predicate<Test> wanted) {
    return tests(testClass).stream()
        .anyMatch(method -> annotations(method, testClass).stream().anyMatch(wanted));
  }
}
