package java.neuroflake;

/** Hooks where work is handed to another thread, and where that thread takes it up. */
public final class Tasks {
  /** A judgement: later tasks of a flood go unnoticed, so that it stays quick. */
  private static final int MOST_WAITING = 10_000;

  /** Work that was handed over. */
  static final class Task {
    /** Null for the test itself, which a framework moves to a thread to limit its time. */
    final Site site;

    final Actor from;

    Task(Site site, Actor from) {
      this.site = site;
      this.from = from;
    }
  }

  private Tasks() {}

  /** Precedes the start of a thread. */
  public static void starting(Object thread, String what) {
    submit(thread, Callers.Purpose.THREAD, what);
  }

  /** Precedes the queueing of a task in one of the JDK's pools. */
  public static void submitting(Object task, String what) {
    submit(task, Callers.Purpose.TASK, what);
  }

  /** Precedes the execute method of any other executor. */
  public static void handedOver(Object task) {
    submit(task, Callers.Purpose.TASK, "Executor.execute()");
  }

  private static void submit(Object task, Callers.Purpose purpose, String what) {
    Scope scope = Session.scope;
    boolean delays = Delays.hasTimeLeft(scope);
    if (task == null || !delays && !scope.samples(Scope.Topic.TASKS)) {
      return;
    }
    try (Actor actor = Actor.enter()) {
      if (actor == null || scope.waitingTasks.size() > MOST_WAITING) {
        return;
      }
      Site site = Callers.find(actor, purpose, what);
      if (site != null) {
        scope.record(Scope.Topic.TASKS, site);
        actor.calling = site;
        if (!scope.startedTasks) {
          scope.startedTasks = true;
          Sharing.restart(scope);
        }
      }
      if (site != null || actor.byRunner && actor.isTest(scope)) {
        scope.waitingTasks.add(task, new Task(site, actor));
      }
    }
  }

  /** Follows the start of a thread or the queueing of a task. */
  public static void started() {
    Delays.afterCall();
  }

  /** Precedes the run method of anything that may be a task. */
  public static void running(Object runnable) {
    for (Scope scope = Session.scope; scope != null && runnable != null; scope = scope.parent) {
      Task task = scope.waitingTasks.remove(runnable);
      if (task != null) {
        start(task, scope);
        return;
      }
    }
  }

  private static void start(Task task, Scope scope) {
    try (Actor actor = Actor.enter()) {
      if (actor == null || actor == task.from || actor.isTest(scope)) {
        return;
      }
      if (task.site == null) {
        actor.runsTestOf = scope;
        return;
      }
      actor.task = task.site;
      actor.taskOf = scope;
      if (Delays.pausesBackground(actor, Session.scope)) {
        Delays.pause(actor, Session.scope, task.site);
      }
    }
  }
}
