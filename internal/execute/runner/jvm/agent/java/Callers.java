package java.neuroflake;

import java.util.function.Function;

/** Decides from the stack whether something happens for the project, and at which site. */
final class Callers implements Function<Frames, Site> {
  /** What is happening, since that decides whose frames may lie between it and the project. */
  enum Purpose {
    ORDER,
    CLOCK,
    /** A read of the default zone or locale. */
    DEFAULTS,
    STATE,
    THREAD,
    TASK,
    WAIT,
    /** Something that the project asks of a mocking library. */
    MOCK
  }

  private final Actor actor;
  private final Purpose purpose;
  private String what;
  /** The library frame nearest to the event. */
  private StackTraceElement library;

  private Callers(Actor actor, Purpose purpose, String what) {
    this.actor = actor;
    this.purpose = purpose;
    this.what = what;
  }

  /** Returns the nearest site of the project, or null if the event is none of its business. */
  static Site find(Actor actor, Purpose purpose, String what) {
    actor.route = 0;
    actor.byRunner = false;
    return Frames.walk(new Callers(actor, purpose, what));
  }

  @Override
  public Site apply(Frames frames) {
    for (String name = frames.next(); name != null; name = frames.next()) {
      Role role = Role.of(name);
      if (role == Role.PROJECT) {
        return siteOf(frames.element());
      }
      if (role == Role.RUNNER) {
        actor.byRunner = library == null;
        return withoutProject();
      }
      if (role != Role.AGENT && !passes(role, name, frames)) {
        return null;
      }
    }
    return actor.task != null ? actor.task.doing(what) : withoutProject();
  }

  /** A library can act for a test with no frame of the project, as a rule or a base class does. */
  private Site withoutProject() {
    boolean counts = purpose != Purpose.CLOCK && Session.scope.parent != null;
    return counts && library != null ? siteOf(library) : null;
  }

  private Site siteOf(StackTraceElement frame) {
    return new Site(frame.getClassName(), frame.getFileName(), frame.getLineNumber(), what);
  }

  private boolean passes(Role role, String name, Frames frames) {
    switch (role) {
      case LOADING:
        return false;
      case MOCKING:
        return purpose == Purpose.MOCK;
      case LOGGING:
        return purpose == Purpose.ORDER && !name.startsWith("java.") && passesLibrary(name, frames);
      case LIBRARY:
        return passesLibrary(name, frames);
      case POOL:
        return library != null || purpose != Purpose.ORDER && purpose != Purpose.THREAD;
      case JDK_MACHINERY:
        if (library == null && (purpose == Purpose.ORDER || purpose == Purpose.CLOCK)) {
          return false;
        }
        return passesJdk(name, frames.method());
      default:
        return passesJdk(name, frames.method());
    }
  }

  private boolean passesLibrary(String name, Frames frames) {
    String method = frames.method();
    if (library == null) {
      library = frames.element();
      actor.route = name.hashCode() * 31 + method.hashCode();
    }
    if (method.equals("<clinit>")) {
      // Only the first test to use the class comes by here, so this must not move its counts.
      actor.route++;
      return purpose != Purpose.CLOCK;
    }
    return !method.equals("loadClass");
  }

  private boolean passesJdk(String name, String method) {
    if (method.equals("<clinit>")) {
      return false;
    }
    if (library != null) {
      return true;
    }
    if (purpose == Purpose.ORDER) {
      if (name.equals("java.util.HashSet") && what.startsWith("HashMap")) {
        what = "HashSet." + method + "()";
      } else if (name.equals("java.util.Properties")) {
        what = "Properties." + method + "()";
      }
      return !ignoresOrder(name, method);
    }
    if (name.startsWith("java.") && name.indexOf('$') < 0 && isApi(name)) {
      // People know the call that they wrote, such as LocalDate.now(), not the one it led to.
      String type = name.substring(name.lastIndexOf('.') + 1).replace("Abstract", "");
      what = method.equals("<init>") ? "new " + type + "()" : type + "." + method + "()";
    }
    return true;
  }

  private boolean isApi(String name) {
    switch (purpose) {
      case CLOCK:
        return name.startsWith("java.time.") || name.endsWith("Date") || name.endsWith("Calendar");
      case DEFAULTS:
        return !name.startsWith("java.util.stream.") && !name.startsWith("java.lang.reflect.");
      case TASK:
        return name.startsWith("java.util.concurrent.") || name.equals("java.util.Timer");
      default:
        return false;
    }
  }

  private static boolean ignoresOrder(String name, String method) {
    if (name.startsWith("java.util.Abstract")) {
      return method.equals("equals") || method.equals("hashCode") || method.startsWith("contains");
    }
    if (name.startsWith("sun.nio.fs.") || name.startsWith("java.nio.file.spi.")) {
      // They go through sets of options.
      return true;
    }
    // A priority queue copies another by its array, and takes that for a heap.
    return name.contains("Priority") && (method.equals("<init>") || method.startsWith("initFrom"));
  }
}
