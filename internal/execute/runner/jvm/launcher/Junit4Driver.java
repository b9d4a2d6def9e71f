package neuroflake.launcher;

import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.junit.Ignore;
import org.junit.internal.runners.JUnit38ClassRunner;
import org.junit.runner.Description;
import org.junit.runner.Request;
import org.junit.runner.Result;
import org.junit.runner.RunWith;
import org.junit.runner.Runner;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.manipulation.NoTestsRemainException;
import org.junit.runner.manipulation.Sorter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.junit.runner.notification.RunNotifier;

/** Runs JUnit 4 tests, and those of JUnit 3 through it. */
final class Junit4Driver implements Driver {
  private static final String CATEGORY = "org.junit.experimental.categories.Category";

  private final Build build;
  private final Groups groups;
  private final RunNotifier notifier = new RunNotifier();
  private final Result result = new Result();
  private final Junit4Listener listener;
  private final Map<Class<?>, List<TestName>> members = new HashMap<>();

  Junit4Driver(Build build) throws ReflectiveOperationException {
    this.build = build;
    groups = new Groups(build.plan);
    listener = new Junit4Listener(build.report);
    notifier.addListener(listener);
    notifier.addListener(result.createListener());
    for (String name : build.plan.all("listener")) {
      Class<?> type = Class.forName(name);
      if (RunListener.class.isAssignableFrom(type)) {
        notifier.addListener((RunListener) type.getConstructor().newInstance());
      }
    }
    notifier.fireTestRunStarted(Description.createSuiteDescription("null"));
  }

  @Override
  public void finish() {
    notifier.fireTestRunFinished(result);
  }

  @Override
  public boolean claims(Class<?> testClass) {
    return isTestClass(testClass);
  }

  @Override
  public Map<String, List<TestName>> list(List<Class<?>> classes) {
    return Build.byClass(classes, this::testsOf);
  }

  private List<TestName> testsOf(Class<?> candidate) {
    List<TestName> tests = new ArrayList<>();
    Runner runner = isTestClass(candidate) ? runner(candidate, this::isSelected) : null;
    if (runner != null) {
      for (Description test : leaves(runner.getDescription())) {
        tests.add(Junit4Listener.nameOf(test));
      }
    }
    return tests;
  }

  @Override
  public void runAll() {
    boolean filtered = build.filtersByName() || !groups.isEmpty();
    for (Class<?> candidate : build.classes()) {
      if (isTestClass(candidate)) {
        inClass(candidate, () -> execute(runner(candidate, filtered ? this::isSelected : null)));
      }
    }
  }

  @Override
  public int run(List<Step> steps) {
    Step step = steps.get(0);
    build.report.turnTo(step);
    Set<String> found = new HashSet<>();
    Class<?> root = rootOf(step);
    if (root != null) {
      inClass(root, () -> runInOrder(root, step, found));
    }
    build.reportAbsent(step, found);
    return 1;
  }

  private void inClass(Class<?> testClass, Runnable tests) {
    listener.beginClass(testClass);
    try {
      tests.run();
    } catch (RuntimeException | LinkageError | AssertionError e) {
      notifier.fireTestFailure(new Failure(Description.createSuiteDescription(testClass), e));
    }
    listener.endClass();
    // Surefire clears this flag between classes too.
    Thread.interrupted();
  }

  private void runInOrder(Class<?> root, Step step, Set<String> found) {
    Runner runner = runner(root, test -> step.includes(Junit4Listener.nameOf(test)));
    if (runner == null) {
      return;
    }
    boolean declared = Junit4Listener.isOrdered(root, step.className);
    if (!declared) {
      new Sorter(Comparator.comparingInt(test -> position(step, test))).apply(runner);
    }
    for (Description test : leaves(runner.getDescription())) {
      TestName name = Junit4Listener.nameOf(test);
      // A class that is ignored, or that cannot be initialised, answers for all its tests.
      found.addAll(name.isSetUp() ? step.methods() : Collections.singleton(name.method));
    }
    if (declared || isInOrder(runner.getDescription(), step) || !obeysFilter(runner, step)) {
      execute(runner);
      return;
    }
    // Some runners, such as Mockito's and that of JUnit 3, can filter but not sort.
    for (String method : step.methods()) {
      execute(runner(root, test -> Junit4Listener.nameOf(test).method.equals(method)));
    }
  }

  private static int position(Step step, Description test) {
    return test.isTest() ? step.position(Junit4Listener.nameOf(test)) : firstPosition(step, test);
  }

  /** Keeps the rows of a parameterised class in their order, and moves a method with its cases. */
  private static int firstPosition(Step step, Description group) {
    int first = Integer.MAX_VALUE;
    for (Description child : group.getChildren()) {
      first = Math.min(first, position(step, child));
    }
    return first;
  }

  private static boolean isInOrder(Description group, Step step) {
    int last = -1;
    for (Description child : group.getChildren()) {
      if (position(step, child) < last || !isInOrder(child, step)) {
        return false;
      }
      last = position(step, child);
    }
    return true;
  }

  private static boolean obeysFilter(Runner runner, Step step) {
    return leaves(runner.getDescription()).stream().allMatch(test -> position(step, test) >= 0);
  }

  /** Returns the class through which the build reaches a step's tests: their own, or a suite. */
  private Class<?> rootOf(Step step) {
    Class<?> own = Build.find(step.className);
    if (own == null || !build.namesClass(own.getName()) || !isTestClass(own)) {
      for (Class<?> candidate : build.classes()) {
        if (mayHoldOthers(candidate)) {
          List<TestName> tests = members.computeIfAbsent(candidate, this::testsOf);
          if (tests.stream().anyMatch(step::includes)) {
            return candidate;
          }
        }
      }
    }
    return own != null && isTestClass(own) ? own : null;
  }

  private static boolean mayHoldOthers(Class<?> candidate) {
    RunWith runWith = candidate.getAnnotation(RunWith.class);
    return isTestClass(candidate)
        && (runWith == null
            ? Junit3Suites.hasSuiteMethod(candidate)
            : !runWith.value().getSimpleName().equals("Parameterized"));
  }

  /** Returns a runner of the wanted tests, or of all for null; or null if none is left. */
  private static Runner runner(Class<?> testClass, Predicate<Description> wanted) {
    Runner runner = Request.aClass(testClass).getRunner();
    if (wanted == null || runner == null) {
      return runner;
    }
    if (runner instanceof JUnit38ClassRunner
        && runner.getClass().getName().startsWith("org.junit.")) {
      // Its own filter does not look inside nested suites and decorators.
      junit.framework.Test kept =
          Junit3Suites.narrow(
              Junit3Suites.of(testClass),
              test -> wanted.test(new JUnit38ClassRunner(test).getDescription()));
      if (kept == null) {
        return null;
      }
      runner = new JUnit38ClassRunner(kept);
    }
    try {
      new Selection(wanted).apply(runner);
    } catch (NoTestsRemainException e) {
      return null;
    }
    Description description = runner.getDescription();
    boolean ignored = testClass.isAnnotationPresent(Ignore.class);
    boolean empty = description.isTest() && !description.getDisplayName().endsWith(")");
    return empty && !ignored ? null : runner;
  }

  private void execute(Runner runner) {
    if (runner != null) {
      runner.run(notifier);
    }
  }

  private static List<Description> leaves(Description description) {
    if (description.isTest()) {
      return Collections.singletonList(description);
    }
    List<Description> leaves = new ArrayList<>();
    for (Description child : description.getChildren()) {
      leaves.addAll(leaves(child));
    }
    return leaves;
  }

  private boolean isSelected(Description test) {
    return build.selects(Junit4Listener.nameOf(test))
        && (groups.isEmpty() || groups.selects(name -> isInCategory(test, name)));
  }

  private static boolean isInCategory(Description test, String name) {
    List<Annotation> annotations = new ArrayList<>(test.getAnnotations());
    Class<?> owner = Build.find(Junit4Listener.nameOf(test).className);
    if (owner != null) {
      annotations.addAll(Arrays.asList(owner.getAnnotations()));
    }
    Class<?> wanted = Build.find(name);
    for (Annotation annotation : annotations) {
      if (annotation.annotationType().getName().equals(CATEGORY)) {
        for (Class<?> category : (Class<?>[]) Build.value(annotation, "value")) {
          if (wanted == null
              ? category.getName().endsWith(name)
              : wanted.isAssignableFrom(category)) {
            return true;
          }
        }
      }
    }
    return false;
  }

  /** Follows Surefire's rule for what JUnit 4 is given. */
  private static boolean isTestClass(Class<?> candidate) {
    if (Modifier.isAbstract(candidate.getModifiers())) {
      return false;
    }
    if (candidate.isAnnotationPresent(RunWith.class)
        || junit.framework.Test.class.isAssignableFrom(candidate)) {
      return true;
    }
    try {
      for (Class<?> type = candidate; type != null; type = type.getSuperclass()) {
        for (Method method : type.getDeclaredMethods()) {
          if (method.isAnnotationPresent(org.junit.Test.class)) {
            return true;
          }
        }
      }
      return Junit3Suites.hasSuiteMethod(candidate);
    } catch (LinkageError e) {
      return false;
    }
  }

  private static final class Selection extends Filter {
    private final Predicate<Description> wanted;

    Selection(Predicate<Description> wanted) {
      this.wanted = wanted;
    }

    @Override
    public boolean shouldRun(Description description) {
      return description.isTest()
          ? wanted.test(description)
          : description.getChildren().stream().anyMatch(this::shouldRun);
    }

    @Override
    public String describe() {
      return "the chosen tests";
    }
  }
}
