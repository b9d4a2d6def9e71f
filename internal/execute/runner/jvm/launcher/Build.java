package neuroflake.launcher;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/** What all drivers share: the build's choice of classes and methods, and the report. */
final class Build {
  final Plan plan;
  final Report report;

  private final List<Pattern> included;
  private final List<Pattern> alsoIncluded;
  private final List<Pattern> excluded;
  private final Map<String, Driver> otherDrivers = new LinkedHashMap<>();
  private final Set<String> classNames;
  private Object surefireFilter;
  private Method surefireShouldRun;
  private List<Class<?>> classes;

  Build(Plan plan, Report report) throws ReflectiveOperationException {
    this.plan = plan;
    this.report = report;
    classNames = new HashSet<>(plan.all("class"));
    included = patterns(plan.all("include"));
    // A test must pass both the build's own filter and that of Gradle's command line.
    alsoIncluded = patterns(plan.all("alsoInclude"));
    excluded = patterns(plan.all("exclude"));
    if (!plan.one("surefireFilter").isEmpty()) {
      // Surefire's own class reads -Dtest, whose syntax differs between its versions.
      Class<?> resolver = Class.forName(plan.one("surefireFilterClass"));
      surefireFilter =
          resolver.getConstructor(String.class).newInstance(plan.one("surefireFilter"));
      surefireShouldRun = resolver.getMethod("shouldRun", String.class, String.class);
    }
  }

  private static List<Pattern> patterns(List<String> expressions) {
    List<Pattern> patterns = new ArrayList<>();
    for (String expression : expressions) {
      patterns.add(Pattern.compile(expression));
    }
    return patterns;
  }

  /** Makes a driver by name, since only those of the project's frameworks are compiled. */
  Driver driver(String name) throws ReflectiveOperationException {
    Class<? extends Driver> type =
        Class.forName("neuroflake.launcher." + name).asSubclass(Driver.class);
    return type.getDeclaredConstructor(Build.class).newInstance(this);
  }

  /** Returns the driver of another framework that the project has too, or null. */
  Driver otherDriver(String name) {
    if (!plan.all("otherDriver").contains(name)) {
      return null;
    }
    try {
      if (!otherDrivers.containsKey(name)) {
        otherDrivers.put(name, driver(name));
      }
      return otherDrivers.get(name);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  void finishOtherDrivers() {
    otherDrivers.values().forEach(Driver::finish);
  }

  /** Returns the classes in which the build looks for tests, in its order. */
  List<Class<?>> classes() {
    if (classes == null) {
      classes = new ArrayList<>();
      for (String name : plan.all("class")) {
        Class<?> candidate = load(name);
        if (candidate != null && !runsThroughItsOwner(candidate)) {
          classes.add(candidate);
        }
      }
    }
    return classes;
  }

  /** Lists each class's tests. One that cannot be listed stands for them, and fails when run. */
  static Map<String, List<TestName>> byClass(
      List<Class<?>> classes, Function<Class<?>, List<TestName>> testsOf) {
    Map<String, List<TestName>> listing = new LinkedHashMap<>();
    for (Class<?> candidate : classes) {
      String name = candidate.getName();
      try {
        listing.put(name, testsOf.apply(candidate));
      } catch (RuntimeException | LinkageError e) {
        listing.put(name, Collections.singletonList(TestName.setUpOf(name)));
      }
    }
    return listing;
  }

  boolean namesClass(String name) {
    return classNames.contains(name);
  }

  private static boolean runsThroughItsOwner(Class<?> candidate) {
    if (candidate.getName().indexOf('$') < 0) {
      return false;
    }
    try {
      Class<?> owner = candidate.getDeclaringClass();
      if (owner == null) {
        return candidate.getEnclosingClass() != null;
      }
      Annotation runWith = annotation(owner, "org.junit.runner.RunWith");
      return runWith != null && value(runWith, "value").toString().endsWith(".Enclosed");
    } catch (LinkageError e) {
      return true;
    }
  }

  /** Loads a class without initialising it, or returns null if there is no such class. */
  static Class<?> find(String name) {
    try {
      return Class.forName(name, false, Build.class.getClassLoader());
    } catch (ClassNotFoundException | LinkageError e) {
      return null;
    }
  }

  static Class<?> require(String name) {
    Class<?> type = find(name);
    if (type == null) {
      throw new IllegalStateException("the build names the class " + name + ", which is missing");
    }
    return type;
  }

  /** Is like find, but a run of the whole suite reports the class as failed, as a build does. */
  private Class<?> load(String name) {
    try {
      return Class.forName(name, false, Build.class.getClassLoader());
    } catch (ClassNotFoundException | LinkageError e) {
      if (plan.steps.isEmpty()) {
        failClass(name, e);
      }
      return null;
    }
  }

  void failClass(String name, Throwable cause) {
    Report.Attempt attempt = report.announce(TestName.setUpOf(name));
    attempt.fail(cause);
    attempt.end();
  }

  /** Reports the methods of a step that its class turned out not to have. */
  void reportAbsent(Step step, Set<String> found) {
    report.turnTo(step);
    for (String method : step.methods()) {
      if (!found.contains(method)) {
        Report.Attempt attempt = report.announce(new TestName(step.className, method, ""));
        attempt.miss("not found: the test framework knows no such test");
        attempt.end();
      }
    }
  }

  boolean filtersByName() {
    return surefireFilter != null || included.size() + alsoIncluded.size() + excluded.size() > 0;
  }

  /** Applies the build's filters on the names of tests. */
  boolean selects(TestName test) {
    if (surefireFilter != null) {
      String file = test.className.replace('.', '/') + ".class";
      try {
        return (Boolean) surefireShouldRun.invoke(surefireFilter, file, test.method + test.variant)
            || (Boolean) surefireShouldRun.invoke(surefireFilter, file, test.method);
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException(e);
      }
    }
    return (included.isEmpty() || matches(included, test))
        && (alsoIncluded.isEmpty() || matches(alsoIncluded, test))
        && !matches(excluded, test);
  }

  private static boolean matches(List<Pattern> patterns, TestName test) {
    String name = test.className + "." + test.method;
    for (Pattern pattern : patterns) {
      if (pattern.matcher(name).matches() || pattern.matcher(name + test.variant).matches()) {
        return true;
      }
    }
    return false;
  }

  /** Finds an annotation by name, as older versions of a framework may lack its type. */
  static Annotation annotation(AnnotatedElement element, String name) {
    for (Annotation annotation : element.getAnnotations()) {
      if (annotation.annotationType().getName().equals(name)) {
        return annotation;
      }
    }
    return null;
  }

  static Object value(Annotation annotation, String element) {
    try {
      return annotation.annotationType().getMethod(element).invoke(annotation);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
