package java.neuroflake;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Hooks at the data that threads may share. They sleep until the test starts a task. A pause comes
 * just before a write, when the value to write has been read, or in the middle of an iteration.
 */
public final class Sharing {
  /** Judgements: how often one instruction is looked at, on one thread in one test. */
  private static final int LOOKS = 100;

  private static final int LOOKS_TO_TRACE = 10;
  /** A judgement: after this many accesses, some 20 ms of hooks, a test runs at full speed. */
  private static final int MOST_HOOKS = 500_000;

  // Not volatile, so that loops can hoist the check. A thread that is handed a task sees it.
  private static boolean active;
  private static int hooksLeft;
  private static volatile WeakIdentityMap<Datum> data = new WeakIdentityMap<>();

  /** An object, or a class for its static fields. */
  private static final class Datum {
    /** The thread that made it. */
    final Actor owner;

    final Map<String, Use> fields = new HashMap<>();

    Datum(Actor owner) {
      this.owner = owner;
    }

    synchronized Use use(String field) {
      fields.putIfAbsent(field, new Use());
      return fields.get(field);
    }
  }

  /** What has happened to one field. */
  private static final class Use {
    final List<Site> writes = new ArrayList<>();
    Actor first;
    Actor writer;
    Site lastWrite;
    boolean shared;
    int looks;

    /** Notes an access, which is a read if it has no site, and says whether threads share it. */
    synchronized boolean add(Actor actor, Site write, Scope scope) {
      first = first == null ? actor : first;
      shared |= first != actor;
      if (write != null) {
        writer = actor;
        lastWrite = write;
        if (!writes.contains(write)) {
          writes.add(write);
        }
      }
      while (shared && !writes.isEmpty()) {
        scope.record(Scope.Topic.SHARED, writes.remove(0));
      }
      return shared;
    }
  }

  private Sharing() {}

  static void restart(Scope scope) {
    data = new WeakIdentityMap<>();
    hooksLeft = MOST_HOOKS;
    active = scope.startedTasks && (scope.traced || Delays.pausesSharing(scope));
  }

  /** Precedes the read of a field. A static field's owner is its class's name. */
  public static void read(Object owner, int probe) {
    if (active) {
      access(owner, probe, false, false);
    }
  }

  /** Precedes the write of a field. */
  public static void write(Object owner, int probe) {
    if (active) {
      access(owner, probe, true, true);
    }
  }

  /** Precedes a change to an array, a map or an atomic, of which it is unknown who made it. */
  public static void update(Object owner, int probe) {
    if (active) {
      access(owner, probe, true, false);
    }
  }

  /** Takes an object of the project that is being constructed, to note the thread that owns it. */
  public static void constructed(Object object) {
    try (Actor actor = active && isAffordable() ? Actor.enter() : null) {
      if (actor != null && !actor.isTest(Session.scope)) {
        data.add(object, new Datum(actor));
      }
    }
  }

  private static void access(Object owner, int number, boolean writes, boolean knowsMaker) {
    Scope scope = Session.scope;
    try (Actor actor = owner != null && isAffordable() ? Actor.enter() : null) {
      if (actor == null || !takesLook(actor, scope, number)) {
        return;
      }
      Probe probe = Probe.of(number);
      // What was made before the first task began is taken for the test's.
      Datum datum = datum(owner, scope.actor);
      boolean shared = datum.use(probe.member).add(actor, writes ? probe.site() : null, scope);
      boolean foreign = knowsMaker && datum.owner != actor && !actor.isTest(scope);
      if (writes && foreign) {
        scope.record(Scope.Topic.SHARED, probe.site());
      }
      if (writes && (shared || foreign || !scope.condition.sites.isEmpty())) {
        pause(actor, scope, probe.site());
      }
    }
  }

  private static boolean isAffordable() {
    if (hooksLeft <= 0) {
      active = false;
      return false;
    }
    hooksLeft--;
    return true;
  }

  private static Datum datum(Object object, Actor maker) {
    Datum datum = data.get(object);
    return datum != null ? datum : data.add(object, new Datum(maker));
  }

  private static boolean takesLook(Actor actor, Scope scope, int probe) {
    if (actor.probesOf != scope) {
      actor.probesOf = scope;
      actor.probes = new byte[0];
    }
    if (probe >= actor.probes.length) {
      actor.probes = Arrays.copyOf(actor.probes, Probe.count());
    }
    if (actor.probes[probe] >= (Feature.DELAYS.on ? LOOKS : LOOKS_TO_TRACE)) {
      return false;
    }
    actor.probes[probe]++;
    return true;
  }

  /** Comes in the middle of a change to one of the JDK's unsafe objects. */
  public static void changing(Object collection, String what) {
    Origins.Origin origin = active && isAffordable() ? Origins.of(collection) : null;
    try (Actor actor = origin == null ? null : Actor.enter()) {
      if (actor == null) {
        return;
      }
      Scope scope = Session.scope;
      Use use = datum(collection, origin.actor).use("");
      boolean shared = use.add(origin.actor, null, scope) || actor != origin.actor;
      if (use.looks++ >= LOOKS && (use.writer == actor || use.looks > LOOKS * 2)) {
        return;
      }
      Site site = Callers.find(actor, Callers.Purpose.STATE, what);
      if (site != null) {
        site.origin = origin.probe.site();
        use.add(actor, site, scope);
        if (shared || !scope.condition.sites.isEmpty()) {
          pause(actor, scope, site);
        }
      }
    }
  }

  /** Comes where an iteration checks that its collection has not changed. */
  public static void iterating(Object collection) {
    Datum datum = active && isAffordable() ? data.get(collection) : null;
    try (Actor actor = datum == null ? null : Actor.enter()) {
      if (actor == null) {
        return;
      }
      Use use = datum.use("");
      use.add(actor, null, Session.scope);
      if (use.writer != null && use.writer != actor) {
        pause(actor, Session.scope, use.lastWrite);
      }
    }
  }

  private static void pause(Actor actor, Scope scope, Site site) {
    if (Delays.pausesSharing(scope)) {
      Delays.pause(actor, scope, site);
    } else if (!scope.traced && scope == Session.scope) {
      active = false;
    }
  }
}
