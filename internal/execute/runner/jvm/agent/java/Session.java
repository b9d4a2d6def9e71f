package java.neuroflake;

import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;

/** Starts the agent, and keeps the stack of scopes. */
public final class Session {
  /** The innermost scope. Hooks read it on every thread. */
  static volatile Scope scope;

  private static Condition processCondition;

  private Session() {}

  /** Rewrites the classes that the features need, from now on and those already loaded. */
  public static void start(String features, String classList, Instrumentation instrumentation)
      throws IOException, UnmodifiableClassException {
    final Actor actor = Actor.enter();
    for (String name : features.replace('+', ',').split(",")) {
      Feature.valueOf(name).on = true;
    }
    Internals.use(instrumentation);
    Role.readProjectClasses(classList);
    processCondition = new Condition(System.clearProperty("neuroflake.condition"));
    scope = new Scope(null, processCondition, false);
    // A hook that first loaded its classes in the middle of loading another could fail for good.
    Callers.find(actor, Callers.Purpose.STATE, "");
    if (Feature.TIME_TRAVEL.on) {
      Timeline.restart(scope);
    }
    Transformer.install(instrumentation);
    actor.close();
  }

  /** Opens the scope of a test early, as JUnit makes a test's instance before it announces it. */
  public static void prepareTest() {
    try (Actor actor = Actor.enter()) {
      if (actor != null && actor.thread == scope.thread && scope.parent != null) {
        dropUnannounced();
        if (!scope.test) {
          open(scope.condition, true);
          scope.unannounced = true;
        }
      }
    }
  }

  /** Opens a scope under an encoded condition, or under the process's for null. */
  public static void begin(String encoded, boolean test) {
    Actor actor = Actor.enter();
    try {
      String text = encoded == null ? processCondition.text : encoded;
      boolean same = text.equals(scope.condition.text);
      if (scope.unannounced && same && actor == scope.actor) {
        scope.unannounced = false;
        scope.test = test;
        return;
      }
      Condition condition = same ? scope.condition : new Condition(text);
      dropUnannounced();
      open(condition, test);
    } finally {
      Actor.leave(actor);
    }
  }

  /** Closes the innermost scope, and reports on it. */
  public static String end() {
    Actor actor = Actor.enter();
    try {
      dropUnannounced();
      Scope ending = scope;
      Report report = new Report();
      if (ending.traced) {
        report.with("traced", true).with("clockReads", ending.clockReads);
        ending.ledger.describe(report);
        ending.describe(report);
      }
      if (ending.parent != null) {
        close();
      }
      return report.with("delay", ending.delay).finish();
    } finally {
      Actor.leave(actor);
    }
  }

  /** A test that is skipped after its instance was made is never announced. */
  private static void dropUnannounced() {
    if (scope.unannounced) {
      close();
    }
  }

  private static void open(Condition condition, boolean test) {
    if (scope.traced) {
      scope.ledger.settle();
    }
    Scope opened = new Scope(scope, condition, test);
    if (Feature.TIME_TRAVEL.on) {
      Timeline.restart(opened);
    }
    Delays.opened(opened);
    switchTo(opened);
  }

  private static void close() {
    Scope ending = scope;
    ending.ended = true;
    switchTo(ending.parent);
    Delays.closed(ending);
    if (Feature.TIME_TRAVEL.on) {
      Timeline.resume(ending.parent);
    }
  }

  private static void switchTo(Scope next) {
    scope = next;
    Probe.rearmAll();
    if (Feature.SHARING.on) {
      Sharing.restart(next);
    }
  }
}
