package java.neuroflake;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Holds threads up, as a scheduler may at any moment. Pauses that overlap in time count once. */
public final class Delays {
  private static final Object LOCK = new Object();
  private static final Set<Integer> PAUSED = ConcurrentHashMap.newKeySet();

  /** When the last pause that has begun will end, by System.nanoTime. */
  private static long pausedUntil = System.nanoTime();

  /** The scope in which that pause began. */
  private static Scope pausedIn;

  private Delays() {}

  static boolean hasTimeLeft(Scope scope) {
    Condition condition = scope.condition;
    return scope.parent != null
        && !condition.delayPoint.isEmpty()
        && (scope.delay < condition.maxDelay || pausedUntil - System.nanoTime() > 0);
  }

  static boolean pausesTest(Actor actor, Scope scope) {
    return scope.condition.delayPoint.equals("test") && actor.isTest(scope) && hasTimeLeft(scope);
  }

  static boolean pausesBackground(Actor actor, Scope scope) {
    return scope.condition.delayPoint.equals("background")
        && !actor.isTest(scope)
        && hasTimeLeft(scope);
  }

  static boolean pausesSharing(Scope scope) {
    return scope.condition.delayPoint.equals("shared") && hasTimeLeft(scope);
  }

  /** Follows a call by which this thread started work or slept. */
  static void afterCall() {
    Scope scope = Session.scope;
    try (Actor actor = Feature.DELAYS.on ? Actor.enter() : null) {
      if (actor != null && actor.calling != null) {
        Site site = actor.calling;
        actor.calling = null;
        if (pausesTest(actor, scope)) {
          pause(actor, scope, site);
        }
      }
    }
  }

  /** Follows a call that may have woken another thread. */
  public static void woke() {
    pauseBackground();
  }

  /** Follows the waking of those who wait for a future. */
  public static void finished(Object future) {
    // Unless a subclass does more, the task is over and a pause would only use up the limit.
    if (!Role.isJdk(future.getClass())) {
      pauseBackground();
    }
  }

  /** Follows the project's own taking of work from a queue. */
  public static void took(Object work) {
    if (work != null) {
      pauseBackground();
    }
  }

  private static void pauseBackground() {
    Scope scope = Session.scope;
    try (Actor actor = hasTimeLeft(scope) ? Actor.enter() : null) {
      if (actor == null || !pausesBackground(actor, scope)) {
        return;
      }
      Site site = Callers.find(actor, Callers.Purpose.THREAD, "");
      // A thread that an earlier test left running would spend this one's delay.
      if (site != null && (actor.taskOf == null || !actor.taskOf.ended)) {
        pause(actor, scope, actor.task == null ? site : actor.task);
      }
    }
  }

  /** Pauses, if the condition covers the site and its seed agrees. */
  static void pause(Actor actor, Scope scope, Site site) {
    Condition condition = scope.condition;
    if (!condition.covers(site) || condition.eachDelay <= 0) {
      return;
    }
    long nanos = condition.eachDelay;
    if (condition.delaySeed != 0) {
      Dice dice = scope.dice(condition.delaySeed, site, 0);
      nanos = dice.below(2) == 0 ? 0 : 1 + dice.below(nanos);
    }
    if (nanos > 0) {
      if (condition.hold != 0) {
        Timeline.beginWait(actor, scope);
      }
      sleep(scope, nanos);
    }
  }

  /** It waits on a monitor, since parking would use up a permit that the thread may be owed. */
  private static void sleep(Scope scope, long nanos) {
    int id = System.identityHashCode(Thread.currentThread());
    PAUSED.add(id);
    try {
      synchronized (LOCK) {
        long end = reserve(scope, nanos);
        long left = end - System.nanoTime();
        for (; left > 0 && !scope.ended; left = end - System.nanoTime()) {
          LOCK.wait(left / Timeline.MILLI, (int) (left % Timeline.MILLI));
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      PAUSED.remove(id);
    }
  }

  /** Returns when a pause must end, and counts the part of it that no other pause covers. */
  private static long reserve(Scope scope, long nanos) {
    long now = System.nanoTime();
    if (scope != Session.scope) {
      return now;
    }
    long covered = Math.max(0, pausedUntil - now);
    long added = Math.min(nanos - covered, scope.condition.maxDelay - scope.delay);
    if (added <= 0) {
      return now + Math.min(nanos, covered);
    }
    scope.delay += added;
    pausedUntil = now + covered + added;
    pausedIn = scope;
    return pausedUntil;
  }

  /** A pause that began in a class's set-up counts against the test that it lasts into. */
  static void opened(Scope scope) {
    synchronized (LOCK) {
      scope.delay = Math.max(0, pausedUntil - System.nanoTime());
    }
  }

  /** Ends a scope's pauses, so that none of them troubles the next. */
  static void closed(Scope scope) {
    synchronized (LOCK) {
      long now = System.nanoTime();
      scope.delay = Math.max(0, scope.delay - Math.max(0, pausedUntil - now));
      if (pausedIn == scope) {
        pausedUntil = now;
      }
      LOCK.notifyAll();
    }
  }

  /** Takes a thread's state. One that the scheduler holds up is runnable, and waits for nothing. */
  public static Object stateOf(Object state, Object thread) {
    return PAUSED.contains(System.identityHashCode(thread)) ? Thread.State.RUNNABLE : state;
  }
}
