package java.neuroflake;

import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Date;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** Hooks wherever the wall clock is read, and wherever its values meet real time. */
public final class Clocks {
  private static final long REAL = Long.MIN_VALUE;
  private static final long MILLI = Timeline.MILLI;
  private static final long SECOND = 1000 * MILLI;

  /** The precision of Instant.now() on Linux. */
  private static final long TICK = Internals.RELEASE < 15 ? 1000 : 1;

  /** A judgement: each costs a tick of the kernel's clock. */
  private static final int MOST_FILES_TICKED = 20;

  /** The milliseconds that tests have given to files, which are the clock's already. */
  private static final Set<Long> GIVEN_TO_FILES = ConcurrentHashMap.newKeySet();

  private Clocks() {}

  /** Stands in for a reference to System.currentTimeMillis. */
  public static long now() {
    return millis(System.currentTimeMillis());
  }

  /** Takes the result of System.currentTimeMillis. */
  public static long millis(long real) {
    long value = read("System.currentTimeMillis()");
    return value == REAL ? real : Math.floorDiv(value, MILLI);
  }

  /** Takes the instant of the system's clock. */
  public static Object instant(Object real) {
    long value = read("Clock.instant()");
    Instant set = value == REAL ? null : Instant.ofEpochSecond(0, value / TICK * TICK);
    // A static mock of Instant answers null.
    return set == null ? real : set;
  }

  private static boolean isSet(Scope scope) {
    return scope.condition.setsClock() && scope.condition.sites.isEmpty();
  }

  private static long read(String what) {
    Scope scope = Session.scope;
    Condition condition = scope.condition;
    try (Actor actor = Actor.enter()) {
      if (actor == null) {
        return REAL;
      }
      boolean set = condition.setsClock();
      boolean pauses = Delays.pausesTest(actor, scope);
      boolean depends = set && (!condition.sites.isEmpty() || Timeline.countsReads());
      // A set-up's reads are always looked at, since its tests start no earlier than they.
      boolean looks = depends || pauses || set && !scope.test || scope.samples(Scope.Topic.CLOCKS);
      Site site = looks ? Callers.find(actor, Callers.Purpose.CLOCK, what) : null;
      if (site != null) {
        scope.record(Scope.Topic.CLOCKS, site);
        scope.clockReads++;
      }
      boolean covered = set && (condition.sites.isEmpty() || condition.covers(site));
      long value = covered ? Timeline.read(actor, scope, site != null) : REAL;
      if (pauses) {
        Delays.pause(actor, scope, site);
      }
      return value;
    }
  }

  /** Follows the project's System.nanoTime, which is never changed. */
  public static void stopwatch() {
    Scope scope = Session.scope;
    try (Actor actor = Actor.enter()) {
      if (actor == null) {
        return;
      }
      // Whoever times something with both clocks must see time pass on both.
      if (scope.condition.setsClock()) {
        Timeline.beginWait(actor, scope);
      }
      boolean pauses = Delays.pausesTest(actor, scope);
      if (pauses || scope.samples(Scope.Topic.CLOCKS)) {
        Site site = Callers.find(actor, Callers.Purpose.CLOCK, "System.nanoTime()");
        scope.record(Scope.Topic.CLOCKS, site);
        if (pauses) {
          Delays.pause(actor, scope, site);
        }
      }
    }
  }

  /** Takes the result of File.lastModified, which is 0 for a file that is missing. */
  public static long fileMillis(long real, String what) {
    long value = real <= 0 ? REAL : ofFile(TimeUnit.MILLISECONDS.toNanos(real), what);
    return value == REAL ? real : Math.floorDiv(value, MILLI);
  }

  /** Takes a time from a file's attributes. */
  public static Object fileTime(Object real, String what) {
    long value = ofFile(((FileTime) real).to(TimeUnit.NANOSECONDS), what);
    return value == REAL ? real : FileTime.from(value / 1000, TimeUnit.MICROSECONDS);
  }

  private static long ofFile(long stamp, String what) {
    Scope scope = Session.scope;
    boolean set = scope.condition.setsClock();
    try (Actor actor = set || scope.samples(Scope.Topic.CLOCKS) ? Actor.enter() : null) {
      Site site = actor == null ? null : Callers.find(actor, Callers.Purpose.CLOCK, what);
      scope.record(Scope.Topic.CLOCKS, site);
      if (!set || !scope.condition.covers(site) || GIVEN_TO_FILES.contains(stamp / MILLI)) {
        return REAL;
      }
      // Java 8 and some file systems keep whole seconds.
      return Timeline.ofFile(stamp, stamp % SECOND == 0 ? SECOND : MILLI);
    }
  }

  /** Precedes the writing of a file. Where each read sees a tick, each file gets its own time. */
  public static void writingFile() {
    Scope scope = Session.scope;
    try (Actor actor = scope.condition.step > 0 && scope.test ? Actor.enter() : null) {
      if (actor != null && actor.isTest(scope) && scope.filesTicked++ < MOST_FILES_TICKED) {
        long end = System.nanoTime() + Timeline.FILE_LAG + MILLI;
        while (System.nanoTime() - end < 0) {
          Thread.yield();
        }
      }
    }
  }

  /** Precedes File.setLastModified. */
  public static void setFileMillis(long millis) {
    GIVEN_TO_FILES.add(millis);
    GIVEN_TO_FILES.add(millis / 1000 * 1000);
  }

  /** Precedes a change of a file's times, either of which may be null. */
  public static void setFileTimes(Object modified, Object accessed) {
    for (Object time : new Object[] {modified, accessed}) {
      if (time != null) {
        setFileMillis(((FileTime) time).toMillis());
      }
    }
  }

  /** Takes a date until which the JDK is to wait, and returns the real one. */
  public static Object deadline(Object date) {
    if (date == null || !isSet(Session.scope)) {
      return date;
    }
    return new Date(toRealMillis(((Date) date).getTime()));
  }

  /** Takes a deadline by the clock that tests see. It is rounded up, so that no wait ends early. */
  public static long toRealMillis(long millis) {
    if (!isSet(Session.scope) || millis <= 0 || millis > Long.MAX_VALUE / 2) {
      return millis;
    }
    return Math.max(0, millis - Math.floorDiv(Timeline.offset(), MILLI) + 1);
  }

  /** Takes a real time. */
  public static long fromRealMillis(long millis) {
    return isSet(Session.scope) ? millis + Math.floorDiv(Timeline.offset(), MILLI) : millis;
  }
}
