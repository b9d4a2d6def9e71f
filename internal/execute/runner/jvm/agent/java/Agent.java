package neuroflake.agent;

import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.neuroflake.Session;

/**
 * What the JVM and the launcher call. The rest is in the package java.neuroflake, since rewritten
 * classes must reach it, and even a loader that isolates tests leaves java.* to the boot loader.
 */
public final class Agent {
  private Agent() {}

  /** Takes features joined by plus signs, a comma, and the file of the project's class names. */
  public static void premain(String argument, Instrumentation instrumentation)
      throws IOException, UnmodifiableClassException {
    String[] parts = argument.split(",", 2);
    Session.start(parts[0], parts[1], instrumentation);
  }

  /** Starts a test or a class under an encoded condition, or under the process's for null. */
  public static void begin(String condition, boolean test) {
    Session.begin(condition, test);
  }

  /** Ends the innermost test or class, and returns one line of JSON about it. */
  public static String end() {
    return Session.end();
  }
}
