package neuroflake.launcher;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.testng.IMethodInstance;
import org.testng.IMethodInterceptor;
import org.testng.ITestContext;
import org.testng.ITestNGListener;
import org.testng.ITestNGMethod;
import org.testng.TestNG;
import org.testng.annotations.Test;
import org.testng.xml.XmlClass;
import org.testng.xml.XmlInclude;
import org.testng.xml.XmlPackage;
import org.testng.xml.XmlSuite;
import org.testng.xml.XmlTest;

/** Runs TestNG tests, within the build's suite files if it has any. */
final class TestngDriver implements Driver {
  private final Build build;
  private final Groups groups;
  private final Driver junit;

  TestngDriver(Build build) {
    this.build = build;
    groups = new Groups(build.plan);
    junit = build.plan.one("junitToo").isEmpty() ? null : build.otherDriver("Junit4Driver");
  }

  @Override
  public boolean claims(Class<?> testClass) {
    return TestngClasses.usesTestng(testClass);
  }

  @Override
  public Map<String, List<TestName>> list(List<Class<?>> classes) {
    Map<String, List<TestName>> listing = new LinkedHashMap<>();
    for (XmlTest test : new Session().tests()) {
      for (XmlClass xml : test.getXmlClasses()) {
        listing.computeIfAbsent(xml.getName(), name -> new ArrayList<>()).addAll(tests(test, xml));
      }
    }
    if (junit != null) {
      listing.putAll(junit.list(junitClasses()));
    }
    return listing;
  }

  private List<TestName> tests(XmlTest test, XmlClass xml) {
    Class<?> testClass = xml.getSupportClass();
    List<TestName> tests = new ArrayList<>();
    for (Method method : TestngClasses.tests(testClass)) {
      List<Test> annotations = TestngClasses.annotations(method, testClass);
      List<String> own = new ArrayList<>();
      annotations.forEach(annotation -> own.addAll(Arrays.asList(annotation.groups())));
      TestName name = new TestName(xml.getName(), method.getName(), "");
      if (annotations.get(0).enabled() && selects(name, own) && lists(test, xml, name, own)) {
        tests.add(name);
      }
    }
    tests.sort(Comparator.comparing(name -> name.method));
    if (TestngClasses.hasFactory(testClass)) {
      tests.add(TestName.setUpOf(xml.getName()));
    }
    return tests;
  }

  /** Applies a suite file's own choice of methods and groups. */
  private static boolean lists(XmlTest test, XmlClass xml, TestName name, List<String> own) {
    List<XmlInclude> included = xml.getIncludedMethods();
    Predicate<String> isOwn = pattern -> own.stream().anyMatch(group -> group.matches(pattern));
    return (included.isEmpty() || included.stream().anyMatch(m -> name.method.matches(m.getName())))
        && xml.getExcludedMethods().stream().noneMatch(name.method::matches)
        && (test.getIncludedGroups().isEmpty() || test.getIncludedGroups().stream().anyMatch(isOwn))
        && test.getExcludedGroups().stream().noneMatch(isOwn);
  }

  private boolean selects(TestName name, List<String> own) {
    return build.selects(name)
        && groups.selects(pattern -> own.stream().anyMatch(group -> group.matches(pattern)));
  }

  private boolean selects(ITestNGMethod method) {
    return selects(TestngListener.nameOf(method), Arrays.asList(method.getGroups()));
  }

  /** Surefire runs the JUnit classes that it finds among TestNG's too. */
  private List<Class<?>> junitClasses() {
    List<Class<?>> classes = new ArrayList<>(build.classes());
    classes.removeIf(candidate -> !isJunit(candidate));
    return classes;
  }

  private boolean isJunit(Class<?> type) {
    return type != null && junit != null && junit.claims(type) && !claims(type);
  }

  @Override
  public void runAll() {
    new Session().run(Collections.emptyMap(), this::selects);
    for (Class<?> candidate : junitClasses()) {
      Step step = new Step(0, "", candidate.getName());
      step.add("");
      junit.run(Collections.singletonList(step));
    }
  }

  @Override
  public int run(List<Step> steps) {
    if (isJunit(Build.find(steps.get(0).className))) {
      return junit.run(steps);
    }
    Session session = new Session();
    Map<String, Step> batch = batch(steps, session.tests().size() == 1);
    for (XmlTest test : session.tests()) {
      arrange(test, batch);
    }
    build.report.turnTo(steps.get(0));
    Set<String> started = session.run(batch, method -> isWanted(method, batch));
    for (Step step : batch.values()) {
      Set<String> found = new HashSet<>(step.methods());
      found.removeIf(method -> !started.contains(new TestName(step.className, method, "").id()));
      build.reportAbsent(step, found);
    }
    return batch.size();
  }

  private boolean isWanted(ITestNGMethod method, Map<String, Step> batch) {
    TestName name = TestngListener.nameOf(method);
    Step step = batch.get(name.className);
    return step != null && step.includes(name) && (!step.isWholeClass() || selects(method));
  }

  /** Takes as many steps as one run can hold in order, since each repeats the suite's set-up. */
  private Map<String, Step> batch(List<Step> steps, boolean canHoldSeveral) {
    Map<String, Step> batch = new LinkedHashMap<>();
    boolean open = true;
    for (Step step : steps) {
      Class<?> testClass = Build.find(step.className);
      // Priorities and dependencies order tests across classes too.
      boolean plain =
          testClass != null && !isJunit(testClass) && !DeclaredOrder.inTestng(testClass);
      if (!batch.isEmpty() && !(open && plain) || batch.putIfAbsent(step.className, step) != null) {
        break;
      }
      open = plain && canHoldSeveral;
    }
    return batch;
  }

  /** Puts the steps' classes first and in order. Of the others, only those that they need stay. */
  private static void arrange(XmlTest test, Map<String, Step> batch) {
    Map<String, XmlClass> others = new LinkedHashMap<>();
    test.getXmlClasses().forEach(xml -> others.put(xml.getName(), xml));
    List<XmlClass> classes = new ArrayList<>();
    boolean needsAll = false;
    for (Step step : batch.values()) {
      XmlClass xml = others.remove(step.className);
      if (xml == null) {
        continue;
      }
      classes.add(xml);
      needsAll |= TestngClasses.dependsOnOtherClasses(xml.getSupportClass());
      if (!step.isWholeClass() && !DeclaredOrder.inTestng(xml.getSupportClass())) {
        xml.setIncludedMethods(includes(xml, step));
      }
    }
    for (XmlClass xml : others.values()) {
      if (needsAll || TestngClasses.actsOnSuite(xml.getSupportClass())) {
        classes.add(xml);
      }
    }
    for (int i = 0; i < classes.size(); i++) {
      classes.get(i).setIndex(i);
    }
    test.setXmlClasses(classes);
  }

  private static List<XmlInclude> includes(XmlClass xml, Step step) {
    List<XmlInclude> includes = new ArrayList<>();
    for (String method : step.methods()) {
      XmlInclude include = new XmlInclude(method, includes.size());
      for (XmlInclude own : xml.getIncludedMethods()) {
        if (own.getName().equals(method)) {
          own.getLocalParameters().forEach(include::addParameter);
        }
      }
      include.setXmlClass(xml);
      includes.add(include);
    }
    return includes;
  }

  /** One run of TestNG, without its default listeners, which would write reports. */
  private final class Session extends TestNG {
    Session() {
      super(false);
      setVerbose(0);
      List<String> files = build.plan.all("suiteFile");
      if (files.isEmpty()) {
        setXmlSuites(new ArrayList<>(Collections.singletonList(suiteOfClasses())));
      } else {
        setTestSuites(new ArrayList<>(files));
        initializeSuitesAndJarFile();
      }
    }

    private XmlSuite suiteOfClasses() {
      XmlSuite suite = new XmlSuite();
      suite.setName("Suite");
      XmlTest test = new XmlTest(suite);
      test.setName("Test");
      List<XmlClass> classes = new ArrayList<>();
      for (Class<?> candidate : build.classes()) {
        if (TestngClasses.usesTestng(candidate)) {
          classes.add(new XmlClass(candidate.getName(), classes.size(), true));
        }
      }
      test.setXmlClasses(classes);
      return suite;
    }

    /** Returns the test elements of all suites, made to run on one thread and to name classes. */
    List<XmlTest> tests() {
      List<XmlTest> tests = new ArrayList<>();
      addTests(m_suites, tests);
      return tests;
    }

    private void addTests(List<XmlSuite> suites, List<XmlTest> tests) {
      for (XmlSuite suite : suites) {
        addTests(suite.getChildSuites(), tests);
        applySetting(suite, "setParallel", "none");
        suite.setDataProviderThreadCount(1);
        for (XmlTest test : suite.getTests()) {
          applySetting(test, "setParallel", "none");
          List<XmlClass> classes = new ArrayList<>(test.getXmlClasses());
          for (XmlPackage xml : test.getXmlPackages()) {
            for (XmlClass found : xml.getXmlClasses()) {
              Class<?> type = Build.find(found.getName());
              if (type != null
                  && TestngClasses.usesTestng(type)
                  && classes.stream().noneMatch(own -> own.getName().equals(found.getName()))) {
                classes.add(found);
              }
            }
          }
          test.setXmlPackages(new ArrayList<>());
          test.setXmlClasses(classes);
          tests.add(test);
        }
      }
    }

    /** Returns the ids of the tests that started. */
    Set<String> run(Map<String, Step> steps, Predicate<ITestNGMethod> wanted) {
      TestngListener listener = new TestngListener(build.report, steps);
      if (tests().stream().allMatch(test -> test.getXmlClasses().isEmpty())) {
        return listener.started;
      }
      for (String name : build.plan.all("listener")) {
        if (ITestNGListener.class.isAssignableFrom(Build.require(name))) {
          applySetting(this, "addListener", name);
        }
      }
      applySetting(this, "setObjectFactory", build.plan.one("objectFactory"));
      applySetting(this, "setConfigFailurePolicy", build.plan.one("configFailurePolicy"));
      addListener((ITestNGListener) listener);
      addListener((ITestNGListener) new Selection(wanted));
      run();
      listener.endClass();
      return listener.started;
    }
  }

  /** Calls a setter whose parameter is a text, a constant, a class or an object, by version. */
  private static void applySetting(Object target, String setter, String value) {
    if (value.isEmpty()) {
      return;
    }
    try {
      for (Method method : target.getClass().getMethods()) {
        if (method.getName().equals(setter) && method.getParameterCount() == 1) {
          Object argument = convert(value, method.getParameterTypes()[0]);
          if (argument != null) {
            method.invoke(target, argument);
            return;
          }
        }
      }
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(setter + " " + value, e);
    }
  }

  private static Object convert(String value, Class<?> type) throws ReflectiveOperationException {
    if (type.isEnum()) {
      Predicate<Object> named = constant -> ((Enum<?>) constant).name().equalsIgnoreCase(value);
      return Arrays.stream(type.getEnumConstants()).filter(named).findAny().orElse(null);
    }
    if (type == ITestNGListener.class) {
      return Class.forName(value).getConstructor().newInstance();
    }
    return type == Class.class ? Class.forName(value) : type == String.class ? value : null;
  }

  /** Keeps the wanted tests, and those that they depend on, without which TestNG runs nothing. */
  private static final class Selection implements IMethodInterceptor {
    private final Predicate<ITestNGMethod> wanted;

    Selection(Predicate<ITestNGMethod> wanted) {
      this.wanted = wanted;
    }

    @Override
    public List<IMethodInstance> intercept(List<IMethodInstance> all, ITestContext context) {
      List<ITestNGMethod> kept = new ArrayList<>();
      List<ITestNGMethod> rest = new ArrayList<>();
      for (ITestNGMethod method : context.getAllTestMethods()) {
        (wanted.test(method) ? kept : rest).add(method);
      }
      for (int i = 0; i < kept.size(); i++) {
        ITestNGMethod dependent = kept.get(i);
        rest.removeIf(other -> dependsOn(dependent, other) && kept.add(other));
      }
      Set<String> ids = new HashSet<>();
      kept.forEach(method -> ids.add(TestngListener.nameOf(method).id()));
      List<IMethodInstance> instances = new ArrayList<>(all);
      instances.removeIf(each -> !ids.contains(TestngListener.nameOf(each.getMethod()).id()));
      return instances;
    }

    private static boolean dependsOn(ITestNGMethod dependent, ITestNGMethod other) {
      for (String pattern : dependent.getMethodsDependedUpon()) {
        int dot = pattern.lastIndexOf('.');
        Class<?> owner = Build.find(pattern.substring(0, Math.max(dot, 0)));
        if (owner == null
            ? (other.getRealClass().getName() + "." + other.getMethodName()).matches(pattern)
            : owner.isAssignableFrom(other.getRealClass())
                && other.getMethodName().matches(pattern.substring(dot + 1))) {
          return true;
        }
      }
      return Arrays.stream(dependent.getGroupsDependedUpon())
          .anyMatch(pattern -> Arrays.stream(other.getGroups()).anyMatch(g -> g.matches(pattern)));
    }
  }
}
