package java.neuroflake;

/**
 * What the agent knows of one thread. A hook holds it while it works, so that the hooks which the
 * agent's own use of the JDK sets off do nothing.
 */
final class Actor implements AutoCloseable {
  private static final ThreadLocal<Actor> ACTORS = new ThreadLocal<>();

  final Thread thread = Thread.currentThread();
  /** The scope whose test this thread runs for the framework, as under a time limit. */
  Scope runsTestOf;
  /** Where the task that this thread runs was started. */
  Site task;
  /** The scope in which that was. */
  Scope taskOf;
  /** Where this thread is starting a task or sleeping, until the call returns. */
  Site calling;

  /** Tells apart the ways from one site to the event that Callers last looked at. */
  int route;
  /** Whether that event was the test framework's own. */
  boolean byRunner;

  /** When this thread first waited since it last read the clock, in real time, or 0. */
  long waitingSince;
  /** What the clock said then. */
  long clockAtWait;

  /** How often each probe has fired on this thread in the scope probesOf. */
  byte[] probes;

  Scope probesOf;

  private boolean busy;

  private Actor() {}

  static Actor current() {
    Actor actor = ACTORS.get();
    if (actor == null) {
      actor = new Actor();
      ACTORS.set(actor);
    }
    return actor;
  }

  /** Returns the current thread's actor, or null if the agent is at work on this thread. */
  static Actor enter() {
    Actor actor = current();
    if (actor.busy) {
      return null;
    }
    actor.busy = true;
    return actor;
  }

  /** Ends what enter began, for work that goes on whether or not it gave an actor. */
  static void leave(Actor actor) {
    if (actor != null) {
      actor.close();
    }
  }

  boolean isTest(Scope scope) {
    return thread == scope.thread || runsTestOf == scope;
  }

  @Override
  public void close() {
    busy = false;
  }
}
