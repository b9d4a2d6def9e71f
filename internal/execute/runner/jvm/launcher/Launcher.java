package neuroflake.launcher;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.List;
import java.util.Map;

/** Stands in for the build tool's own main class in a test JVM, and follows a plan. */
public final class Launcher {
  /** How long shutdown hooks may take. A judgement: all results are written by then. */
  private static final long EXIT_MILLIS = 5000;

  private Launcher() {}

  /** Takes the path of the plan. */
  public static void main(String[] arguments) {
    int code = 0;
    PrintStream errors = System.err;
    try {
      follow(new Plan(arguments[0]));
    } catch (Throwable e) {
      errors.print("error in the test framework: ");
      e.printStackTrace(errors);
      code = 1;
    }
    exit(code);
  }

  private static void follow(Plan plan) throws IOException, ReflectiveOperationException {
    plan.pairs("property").forEach(System::setProperty);
    if (!plan.one("assertions").isEmpty()) {
      // Surefire does this in place of passing -ea.
      boolean enabled = Boolean.parseBoolean(plan.one("assertions"));
      ClassLoader.getSystemClassLoader().setDefaultAssertionStatus(enabled);
    }
    Build build = new Build(plan, new Report(plan));
    Driver driver = build.driver(plan.one("driver"));
    if (!plan.one("listing").isEmpty()) {
      list(build, driver, plan.one("listing"));
      return;
    }
    List<Step> steps = plan.steps;
    if (steps.isEmpty()) {
      driver.runAll();
    }
    for (int done = 0; done < steps.size(); ) {
      done += driver.run(steps.subList(done, steps.size()));
    }
    build.finishOtherDrivers();
    driver.finish();
  }

  /** Writes an entry class=id for each test. */
  private static void list(Build build, Driver driver, String path) throws IOException {
    StringBuilder listing = new StringBuilder();
    for (Map.Entry<String, List<TestName>> tests : driver.list(build.classes()).entrySet()) {
      for (TestName test : tests.getValue()) {
        listing.append(tests.getKey()).append('=').append(test.id()).append('\0');
      }
    }
    Files.write(Paths.get(path), listing.toString().getBytes(StandardCharsets.UTF_8));
  }

  /** Ends the JVM, whatever threads and shutdown hooks the tests have left. */
  private static void exit(int code) {
    Thread watchdog =
        new Thread("neuroflake-exit") {
          @Override
          public void run() {
            try {
              Thread.sleep(EXIT_MILLIS);
            } catch (InterruptedException e) {
              interrupt();
            }
            Runtime.getRuntime().halt(code);
          }
        };
    watchdog.setDaemon(true);
    watchdog.start();
    System.exit(code);
  }
}
