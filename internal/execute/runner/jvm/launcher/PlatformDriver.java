package neuroflake.launcher;

import java.io.IOException;
import java.io.StringReader;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.Set;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestEngine;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TagFilter;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs tests on the JUnit Platform, which is that of JUnit 5 and 6. */
final class PlatformDriver implements Driver {
  private static final String DEFAULT_ORDERER = "junit.jupiter.testmethod.order.default";
  private static final String[][] DIRECT_DRIVERS = {
    {"junit-vintage", "Junit4Driver"}, {"testng", "TestngDriver"}
  };

  private final Build build;
  private final Map<String, String> parameters = new LinkedHashMap<>();
  private final Set<String> engines = new HashSet<>();
  private final String defaultOrderer;
  private final org.junit.platform.launcher.Launcher launcher;
  private AutoCloseable session;

  PlatformDriver(Build build) throws IOException, ReflectiveOperationException {
    this.build = build;
    Properties configured = new Properties();
    configured.load(new StringReader(build.plan.one("parameters")));
    for (String name : configured.stringPropertyNames()) {
      parameters.put(name, configured.getProperty(name));
    }
    // An order means nothing among tests that run at once, and the agent follows one at a time.
    parameters.put("junit.jupiter.execution.parallel.enabled", "false");
    parameters.put("junit.vintage.execution.parallel.enabled", "false");
    defaultOrderer =
        request().build().getConfigurationParameters().get(DEFAULT_ORDERER).orElse("").trim();
    launcher = openLauncher();
    if (!build.plan.steps.isEmpty()) {
      for (TestEngine engine : ServiceLoader.load(TestEngine.class)) {
        engines.add(engine.getId());
      }
    }
  }

  /** Opens one session for the whole process, where the platform has sessions. */
  private org.junit.platform.launcher.Launcher openLauncher() throws ReflectiveOperationException {
    Class<?> sessions = Build.find("org.junit.platform.launcher.LauncherSession");
    if (sessions == null) {
      return LauncherFactory.create();
    }
    session = (AutoCloseable) LauncherFactory.class.getMethod("openSession").invoke(null);
    Method getLauncher = sessions.getMethod("getLauncher");
    return (org.junit.platform.launcher.Launcher) getLauncher.invoke(session);
  }

  @Override
  public void finish() {
    try {
      if (session != null) {
        session.close();
      }
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  private LauncherDiscoveryRequestBuilder request() {
    LauncherDiscoveryRequestBuilder request =
        LauncherDiscoveryRequestBuilder.request().configurationParameters(parameters);
    if (!build.plan.all("engine").isEmpty()) {
      request.filters(EngineFilter.includeEngines(build.plan.all("engine")));
    }
    if (!build.plan.all("excludedEngine").isEmpty()) {
      request.filters(EngineFilter.excludeEngines(build.plan.all("excludedEngine")));
    }
    return request;
  }

  /** Returns a request with the build's own filters. */
  private LauncherDiscoveryRequestBuilder buildsRequest() {
    LauncherDiscoveryRequestBuilder request = request();
    if (!build.plan.all("group").isEmpty()) {
      request.filters(TagFilter.includeTags(build.plan.all("group")));
    }
    if (!build.plan.all("excludedGroup").isEmpty()) {
      request.filters(TagFilter.excludeTags(build.plan.all("excludedGroup")));
    }
    if (build.filtersByName()) {
      PostDiscoveryFilter byName =
          test -> FilterResult.includedIf(build.selects(PlatformNames.of(test)));
      request.filters(byName);
    }
    return request;
  }

  @Override
  public Map<String, List<TestName>> list(List<Class<?>> classes) {
    return Build.byClass(classes, this::testsOf);
  }

  private List<TestName> testsOf(Class<?> candidate) {
    TestPlan plan =
        launcher.discover(
            buildsRequest().selectors(DiscoverySelectors.selectClass(candidate)).build());
    List<TestName> tests = new ArrayList<>();
    for (TestIdentifier engine : plan.getRoots()) {
      for (TestIdentifier node : plan.getDescendants(engine)) {
        if (plan.getChildren(node).isEmpty()) {
          tests.add(PlatformNames.of(node, plan));
        }
      }
    }
    tests.removeIf(test -> test.className.isEmpty());
    return tests;
  }

  @Override
  public void runAll() {
    LauncherDiscoveryRequestBuilder request = buildsRequest();
    for (Class<?> candidate : build.classes()) {
      request.selectors(DiscoverySelectors.selectClass(candidate));
    }
    execute(request, new ArrayList<>());
  }

  @Override
  public int run(List<Step> steps) {
    Driver direct = directDriver(steps.get(0));
    if (direct != null) {
      int count = 1;
      while (count < steps.size() && directDriver(steps.get(count)) == direct) {
        count++;
      }
      int done = 0;
      while (done < count) {
        done += direct.run(steps.subList(done, count));
      }
      return count;
    }
    List<Step> batch = batch(steps);
    LauncherDiscoveryRequestBuilder request = request();
    for (Step step : batch) {
      for (Class<?> root : rootsOf(step)) {
        request.selectors(DiscoverySelectors.selectClass(root));
      }
    }
    Arrangement arrangement = new Arrangement(batch);
    execute(request.filters(arrangement), batch);
    for (Step step : batch) {
      build.reportAbsent(step, arrangement.found.getOrDefault(step, new HashSet<>()));
    }
    return batch.size();
  }

  private void execute(LauncherDiscoveryRequestBuilder request, List<Step> steps) {
    PlatformListener listener = new PlatformListener(build.report, steps, defaultOrderer);
    launcher.execute(request.build(), listener);
    listener.rethrowEngineFailure();
  }

  /** The engines for JUnit 4 and TestNG cannot be told an order, so those run a step directly. */
  private Driver directDriver(Step step) {
    Class<?> testClass = Build.find(step.className);
    for (String[] pair : DIRECT_DRIVERS) {
      Driver driver = engines.contains(pair[0]) ? build.otherDriver(pair[1]) : null;
      if (testClass != null && driver != null && driver.claims(testClass)) {
        return hasJupiterTests(testClass, step) ? null : driver;
      }
    }
    return null;
  }

  private static boolean hasJupiterTests(Class<?> testClass, Step step) {
    for (Class<?> type = testClass; type != null; type = type.getSuperclass()) {
      for (Method method : type.getDeclaredMethods()) {
        for (Annotation annotation : method.getAnnotations()) {
          if (step.methods().contains(method.getName())
              && annotation.annotationType().getName().startsWith("org.junit.jupiter.")) {
            return true;
          }
        }
      }
    }
    return false;
  }

  /**
   * Takes as many steps as one execution can hold, since extensions keep servers and the like until
   * its end. A class occurs once in it, and other engines would take their classes out of turn.
   */
  private List<Step> batch(List<Step> steps) {
    boolean onlyJunit = engines.stream().allMatch(engine -> engine.matches("junit-.*|testng"));
    Set<String> classes = new HashSet<>();
    int size = 0;
    while (size < steps.size()
        && (size == 0 || onlyJunit && isPlain(steps.get(0)) && isPlain(steps.get(size)))
        && classes.add(steps.get(size).topClass())) {
      size++;
    }
    return steps.subList(0, size);
  }

  private boolean isPlain(Step step) {
    return build.namesClass(step.topClass())
        && rootsOf(step).size() == 1
        && directDriver(step) == null;
  }

  /** Returns the classes through which the build reaches a step's tests. */
  private Set<Class<?>> rootsOf(Step step) {
    Set<Class<?>> roots = new LinkedHashSet<>();
    Class<?> own = Build.find(step.className);
    Class<?> top = Build.find(step.topClass());
    boolean isInner = own != null && own != top && !Modifier.isStatic(own.getModifiers());
    if (isInner && top != null) {
      // A nested class also runs inside each class that inherits it.
      for (Class<?> candidate : build.classes()) {
        if (top.isAssignableFrom(candidate) && !Modifier.isAbstract(candidate.getModifiers())) {
          roots.add(candidate);
        }
      }
    } else if (!build.namesClass(step.className) && engines.contains("junit-platform-suite")) {
      for (Class<?> candidate : build.classes()) {
        if (Build.annotation(candidate, "org.junit.platform.suite.api.Suite") != null) {
          roots.add(candidate);
        }
      }
    }
    if (roots.isEmpty() && own != null) {
      roots.add(own);
    }
    return roots;
  }

  /**
   * Keeps the tests of some steps, and puts them in order. Filters are the one place where every
   * version of the platform hands out its tree, and engines run children in the tree's order.
   */
  private final class Arrangement implements PostDiscoveryFilter {
    private final Map<String, Step> steps = new LinkedHashMap<>();
    private final Map<Step, Set<String>> found = new LinkedHashMap<>();
    private final Set<TestDescriptor> arranged = new HashSet<>();

    Arrangement(List<Step> batch) {
      for (Step step : batch) {
        steps.put(step.className, step);
      }
    }

    @Override
    public FilterResult apply(TestDescriptor test) {
      for (TestDescriptor node = test; node != null; node = node.getParent().orElse(null)) {
        if (node != test && arranged.add(node)) {
          arrange(node);
        }
      }
      TestName name = PlatformNames.of(test);
      boolean wanted = rank(name) != Long.MAX_VALUE;
      if (wanted) {
        found.computeIfAbsent(steps.get(name.className), step -> new HashSet<>()).add(name.method);
      }
      return FilterResult.includedIf(wanted);
    }

    private void arrange(TestDescriptor parent) {
      String id = parent.getUniqueId().toString();
      if (PlatformListener.keepsOrder(id, PlatformNames.of(parent).className, defaultOrderer)
          && !parent.isRoot()) {
        return;
      }
      Map<TestDescriptor, Long> ranks = new LinkedHashMap<>();
      for (TestDescriptor child : parent.getChildren()) {
        ranks.put(child, firstRank(child));
      }
      List<TestDescriptor> children = new ArrayList<>(ranks.keySet());
      children.sort(Comparator.comparing(ranks::get));
      for (TestDescriptor child : children) {
        parent.removeChild(child);
        parent.addChild(child);
      }
    }

    private long firstRank(TestDescriptor node) {
      long first = rank(PlatformNames.of(node));
      for (TestDescriptor child : node.getChildren()) {
        first = Math.min(first, firstRank(child));
      }
      return first;
    }

    /** Orders by step, and then by the place in it. */
    private long rank(TestName test) {
      Step step = steps.get(test.className);
      return step == null || !step.includes(test)
          ? Long.MAX_VALUE
          : ((long) step.round << Integer.SIZE) + step.position(test);
    }
  }
}
