package java.neuroflake;

import java.util.ArrayList;
import java.util.List;

/** The clock that tests see, as a function of real time. All times are nanoseconds since 1970. */
final class Timeline {
  static final long MILLI = 1_000_000;

  /** A judgement: more reads than this within one tick are a loop that waits for the next. */
  private static final int MOST_READS_OF_ONE_TIME = 1000;
  /** The kernel stamps files from a clock that lags by up to one of its ticks. */
  static final long FILE_LAG = 10 * MILLI;

  private static final long ORIGIN = System.currentTimeMillis() * MILLI - System.nanoTime();
  private static final List<Stretch> STRETCHES = new ArrayList<>();

  private static Stretch start;
  private static Stretch latest;
  private static long holdLeft;
  private static long step;
  private static long stepsLeft;
  private static int readsOfOneTime;

  /** From one real moment on, the clock either stands at a value or runs on from it. */
  private static final class Stretch {
    final long real;
    final long value;
    final boolean runs;
    boolean restarts;

    Stretch(long real, long value, boolean runs) {
      this.real = real;
      this.value = value;
      this.runs = runs;
    }

    long at(long time) {
      return runs ? value + Math.max(0, time - real) : value;
    }
  }

  private Timeline() {}

  static long real() {
    return ORIGIN + System.nanoTime();
  }

  private static void append(long real, long value, boolean runs) {
    latest = new Stretch(real, value, runs);
    STRETCHES.add(latest);
  }

  static synchronized void restart(Scope scope) {
    Condition condition = scope.condition;
    long now = real();
    long value = condition.at == null ? now : condition.at;
    // What a class's set-up has read must not lie in its tests' future.
    Scope outer = scope.parent;
    for (; outer != null && outer.condition.text.equals(condition.text); outer = outer.parent) {
      value = Math.max(value, outer.latestRead);
    }
    // So the set-up uses up no time that it need not.
    holdLeft = scope.test || condition.hold == 0 ? condition.hold : -1;
    step = scope.test ? condition.step : 0;
    stepsLeft = step > 0 ? Math.max(1, condition.maxDelay / step) : 0;
    readsOfOneTime = 0;
    append(now, value, holdLeft == 0);
    start = latest;
    start.restarts = true;
  }

  /** Lets the clock run on through the teardown of the scope around one that has ended. */
  static synchronized void resume(Scope outer) {
    if (outer.parent == null) {
      restart(outer);
      return;
    }
    long now = real();
    holdLeft = 0;
    stepsLeft = 0;
    append(now, latest.at(now), true);
  }

  /** Says whether it still matters who reads the clock. */
  static synchronized boolean countsReads() {
    return holdLeft != 0 || stepsLeft > 0 || !latest.runs;
  }

  static synchronized long read(Actor actor, Scope scope, boolean counted) {
    long now = real();
    if (actor.waitingSince != 0 && counted) {
      endWait(actor, scope, now);
    }
    boolean polling = !latest.runs && ++readsOfOneTime > MOST_READS_OF_ONE_TIME;
    if (polling || counted && holdLeft == 0 && (!latest.runs || stepsLeft > 0)) {
      long added = counted && stepsLeft > 0 ? step : 0;
      stepsLeft -= added > 0 ? 1 : 0;
      holdLeft = 0;
      append(now, Math.max(latest.at(now), start.value + now - start.real) + added, true);
    } else if (counted && holdLeft > 0) {
      holdLeft--;
    }
    long value = latest.at(now);
    if (counted && actor == scope.actor) {
      scope.latestRead = value;
    }
    return value;
  }

  /** Lets a held clock run from the start of a wait until the same thread reads it again. */
  static synchronized void beginWait(Actor actor, Scope scope) {
    if (holdLeft == 0 && latest.runs || actor.waitingSince >= start.real) {
      return;
    }
    actor.waitingSince = real();
    actor.clockAtWait = latest.at(actor.waitingSince);
    if (actor.isTest(scope)) {
      append(actor.waitingSince, actor.clockAtWait, true);
    }
  }

  private static void endWait(Actor actor, Scope scope, long now) {
    if (actor.waitingSince >= start.real && (holdLeft != 0 || !latest.runs)) {
      long value = Math.max(latest.at(now), actor.clockAtWait + now - actor.waitingSince);
      append(now, value, latest.runs && !actor.isTest(scope));
      readsOfOneTime = 0;
    }
    actor.waitingSince = 0;
  }

  /** Returns how far the clock is ahead of real time. */
  static synchronized long offset() {
    long now = real();
    return latest.at(now) - now;
  }

  /** Returns what the clock said when a file got a real time, whose last digits may be cut off. */
  static synchronized long ofFile(long stamp, long precision) {
    if (stamp > real() + FILE_LAG) {
      return stamp;
    }
    for (int i = STRETCHES.size() - 1; i >= 0; i--) {
      Stretch stretch = STRETCHES.get(i);
      if (stamp >= stretch.real - (stretch.restarts ? FILE_LAG + precision : 0)) {
        return stretch.at(stamp);
      }
    }
    // It is older than this process, and must not seem to come from the future.
    return stamp + Math.min(0, start.value - start.real);
  }
}
