package neuroflake.launcher;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;

/**
 * Writes one unbuffered JSON line for each event, so that a crash loses none, and tells the agent
 * where classes and tests begin and end.
 */
final class Report {
  private static final int MAX_TEXT = 64 << 10;

  private final OutputStream file;
  private final boolean traced;
  private Method agentBegin;
  private Method agentEnd;
  private int round;
  private String condition;

  Report(Plan plan) throws IOException, ReflectiveOperationException {
    file = new FileOutputStream(plan.one("events"));
    traced = !plan.one("trace").isEmpty();
    if (!plan.one("agent").isEmpty()) {
      Class<?> agent = Class.forName("neuroflake.agent.Agent", true, null);
      agentBegin = agent.getMethod("begin", String.class, boolean.class);
      agentEnd = agent.getMethod("end");
    }
  }

  /** Makes what begins from now on part of a step, unless that is null. */
  void turnTo(Step step) {
    if (step != null) {
      round = step.round;
      condition = step.condition;
    }
  }

  /** Begins a test, or a class. */
  Attempt begin(TestName name) {
    Attempt attempt = announce(name);
    attempt.watch(!name.isSetUp());
    return attempt;
  }

  /** Begins something whose doings count as those of the class around it. */
  Attempt announce(TestName name) {
    Attempt attempt = new Attempt();
    attempt.name(name);
    return attempt;
  }

  /** Begins a test whose name the framework tells only after its fixtures. */
  Attempt beginUnnamed() {
    Attempt attempt = new Attempt();
    attempt.watch(true);
    return attempt;
  }

  /** A running test or class. It has passed unless it is told otherwise. */
  final class Attempt {
    private final int ownRound = round;
    private final long start = System.nanoTime();
    private TestName name;
    private String status = "passed";
    private Throwable cause;
    private String reason;
    private boolean watched;
    private boolean fixedOrder;

    void name(TestName name) {
      this.name = name;
      write(line("started"));
    }

    boolean isNamed() {
      return name != null;
    }

    void fixOrder(boolean fixed) {
      fixedOrder |= fixed;
    }

    /** Keeps the first failure, as the build tools do. */
    void fail(Throwable failure) {
      if (!status.equals("failed")) {
        status = "failed";
        cause = failure;
        reason = null;
      }
    }

    void skip(String why) {
      if (status.equals("passed")) {
        status = "skipped";
        reason = why;
      }
    }

    /** Says that the framework could not run it at all. */
    void miss(String why) {
      status = "missing";
      reason = why;
    }

    /** Ends what only groups tests, and so has no result unless it went wrong. */
    void endGroup() {
      if (status.equals("passed")) {
        status = "ended";
      }
      end();
    }

    void end() {
      double seconds = (System.nanoTime() - start) / 1e9;
      final Object observed = watched ? call(agentEnd) : null;
      if (name == null) {
        return;
      }
      boolean silent = name.isSetUp() && status.equals("passed") && !traced;
      StringBuilder line = line(silent ? "ended" : status);
      line.append(",\"seconds\":").append(seconds).append(",\"fixedOrder\":").append(fixedOrder);
      if (observed != null) {
        line.append(",\"agent\":").append(observed);
      }
      if (reason != null) {
        field(line, "message", reason);
      }
      if (cause != null) {
        describe(line, cause);
      }
      write(line);
    }

    private void watch(boolean isTest) {
      watched = agentBegin != null;
      if (watched) {
        call(agentBegin, condition, isTest);
      }
    }

    private StringBuilder line(String state) {
      StringBuilder line = new StringBuilder("{\"round\":").append(ownRound);
      field(line, "id", name.id());
      field(line, "case", name.variant);
      field(line, "status", state);
      return line;
    }
  }

  private static Object call(Method method, Object... arguments) {
    try {
      return method.invoke(null, arguments);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("the agent failed", e);
    }
  }

  private synchronized void write(StringBuilder line) {
    try {
      file.write(line.append("}\n").toString().getBytes(StandardCharsets.UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void describe(StringBuilder line, Throwable cause) {
    field(line, "type", cause.getClass().getName());
    StringWriter trace = new StringWriter();
    try {
      String message = cause.getMessage();
      field(line, "message", message == null ? "" : message);
      cause.printStackTrace(new PrintWriter(trace));
    } catch (RuntimeException | StackOverflowError e) {
      // Mocked exceptions do this, and the test has failed all the same.
      trace.append("describing the failure threw ").append(e.getClass().getName());
    }
    field(line, "text", trace.toString());
  }

  private static void field(StringBuilder line, String name, String value) {
    line.append(",\"").append(name).append("\":\"");
    for (int i = 0; i < Math.min(value.length(), MAX_TEXT); i++) {
      char c = value.charAt(i);
      if (c < ' ' || c == '"' || c == '\\') {
        line.append('\\').append("u00").append(Character.forDigit(c >> 4, 16));
        line.append(Character.forDigit(c & 15, 16));
      } else {
        line.append(c);
      }
    }
    line.append('"');
  }
}
