package neuroflake.launcher;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Runs tests in exactly the order of a plan, in this one JVM. */
public final class Launcher {
  private Launcher() {}

  /** Takes the plan's file: entries of the form kind=value, each ended by a NUL. */
  public static void main(String[] arguments)
      throws IOException, InterruptedException, ReflectiveOperationException {
    String plan = new String(Files.readAllBytes(Paths.get(arguments[0])), StandardCharsets.UTF_8);
    Events events = new Events(arguments[0] + ".events");
    List<Driver> drivers = new ArrayList<>();
    for (String entry : plan.split("\0")) {
      String[] pair = entry.split("=", 2);
      if (pair[0].equals("property")) {
        String[] property = pair[1].split("=", 2);
        System.setProperty(property[0], property[1]);
      } else if (pair[0].equals("driver")) {
        Class<?> driver = Class.forName("neuroflake.launcher." + pair[1]);
        drivers.add(driver.asSubclass(Driver.class).getDeclaredConstructor().newInstance());
      } else if (pair[0].equals("gate")) {
        waitAt(Paths.get(pair[1]));
      } else {
        run(new Step(Arrays.asList(pair[1].split("\t")), events), drivers);
      }
    }
    // Threads that a test left running must not keep the JVM alive.
    System.exit(0);
  }

  /** Says that the JVM is up by creating a file, and goes on when that is removed. */
  private static void waitAt(Path gate) throws IOException, InterruptedException {
    Files.createFile(gate);
    while (Files.exists(gate)) {
      Thread.sleep(2);
    }
  }

  private static void run(Step step, List<Driver> drivers) {
    try {
      Class<?> testClass = Class.forName(step.className, false, Launcher.class.getClassLoader());
      for (Driver driver : drivers) {
        if (driver.run(testClass, step)) {
          break;
        }
      }
    } catch (ClassNotFoundException | LinkageError | RuntimeException e) {
      // The framework failed, not a test.
      for (String method : step.methods) {
        step.report(step.className, method, "missing", e);
      }
    }
    // Build tools clear this flag between classes too.
    Thread.interrupted();
  }
}
