package java.neuroflake;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Hooks before sleeps and waits. Those of the test's own thread are reported with their limits. */
public final class Waits {
  private Waits() {}

  /** Precedes any call that lets time pass. */
  public static void blocks() {
    Scope scope = Session.scope;
    try (Actor actor = scope.condition.hold != 0 ? Actor.enter() : null) {
      if (actor != null) {
        Timeline.beginWait(actor, scope);
      }
    }
  }

  /** Precedes Thread.sleep. */
  public static void sleep(long millis) {
    begin(TimeUnit.MILLISECONDS.toNanos(millis), true, "Thread.sleep()", Callers.Purpose.WAIT);
  }

  /** Stands in for a reference to Thread.sleep. */
  public static void nap(long millis) throws InterruptedException {
    sleep(millis);
    Thread.sleep(millis);
    slept();
  }

  /** Precedes Thread.sleep with a Duration. */
  public static void sleepFor(Object duration) {
    begin(nanosOf(duration), true, "Thread.sleep()", Callers.Purpose.WAIT);
  }

  /** Precedes TimeUnit.sleep. */
  public static void sleepIn(long amount, Object unit, String what) {
    begin(((TimeUnit) unit).toNanos(amount), true, what, Callers.Purpose.WAIT);
  }

  /** Follows a sleep. */
  public static void slept() {
    Delays.afterCall();
  }

  /** Precedes Object.wait, for which 0 is no limit. */
  public static void monitor(long millis) {
    limitedMillis(millis, "Object.wait()");
  }

  /** Precedes a wait that is limited in milliseconds. */
  public static void limitedMillis(long millis, String what) {
    limited(millis, TimeUnit.MILLISECONDS, what);
  }

  /** Precedes a wait that is limited in some unit. */
  public static void limited(long amount, Object unit, String what) {
    if (unit != null) {
      begin(((TimeUnit) unit).toNanos(amount), false, what, Callers.Purpose.WAIT);
    }
  }

  /** Precedes a verification with Mockito's timeout, or with its after, which always waits. */
  public static void verification(Object mode) {
    Object millis = Internals.peek(Internals.peek(mode, "timer"), "durationMillis");
    if (millis instanceof Long) {
      boolean sleeps = Boolean.FALSE.equals(Internals.peek(mode, "returnOnSuccess"));
      String what = sleeps ? "Mockito.after()" : "Mockito.timeout()";
      begin(TimeUnit.MILLISECONDS.toNanos((Long) millis), sleeps, what, Callers.Purpose.MOCK);
    }
  }

  /** Takes the limit that Awaitility is about to wait for. */
  public static Object awaitility(Object limit) {
    begin(nanosOf(limit), false, "Awaitility.await()", Callers.Purpose.WAIT);
    return limit;
  }

  private static long nanosOf(Object duration) {
    if (duration instanceof Duration) {
      long seconds = ((Duration) duration).getSeconds();
      return seconds < Integer.MAX_VALUE ? ((Duration) duration).toNanos() : 0;
    }
    // Before version 4, Awaitility had a Duration of its own.
    Object amount = Internals.peek(duration, "value");
    Object unit = Internals.peek(duration, "unit");
    boolean known = amount instanceof Long && unit instanceof TimeUnit;
    return known ? ((TimeUnit) unit).toNanos((Long) amount) : 0;
  }

  private static void begin(long nanos, boolean sleeps, String what, Callers.Purpose purpose) {
    blocks();
    Scope scope = Session.scope;
    try (Actor actor = nanos > 0 && nanos < Long.MAX_VALUE ? Actor.enter() : null) {
      if (actor == null || !actor.isTest(scope)) {
        return;
      }
      if (!(sleeps && Delays.pausesTest(actor, scope)) && !scope.samples(Scope.Topic.WAITS)) {
        return;
      }
      Site site = Callers.find(actor, purpose, what);
      actor.calling = sleeps ? site : null;
      if (site != null && scope.traced) {
        // The first wait at a site is the one that the test asked for. It may be built on others.
        Report.Event event = new Report.Event(site).with("limit", nanos).with("sleep", sleeps);
        scope.record(Scope.Topic.WAITS, site.key, event);
      }
    }
  }
}
