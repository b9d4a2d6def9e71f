package java.neuroflake;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;

/** Hooks at static fields. Each instruction does its work once in a scope. */
public final class Statics {
  private Statics() {}

  /** Follows a read. */
  public static void read(int number) {
    Probe probe = Probe.of(number);
    if (probe.epoch != Probe.currentEpoch) {
      fire(probe, false);
    }
  }

  /** Precedes a write. */
  public static void write(int number) {
    Probe probe = Probe.of(number);
    if (probe.epoch != Probe.currentEpoch) {
      fire(probe, true);
    }
  }

  private static void fire(Probe probe, boolean assigns) {
    int epoch = Probe.currentEpoch;
    Scope scope = Session.scope;
    if (scope.traced && (probe.field == null || !probe.field.constant)) {
      try (Actor actor = Actor.enter()) {
        if (actor == null) {
          return;
        }
        if (probe.field == null) {
          probe.field = resolve(probe);
        }
        if (!probe.field.constant) {
          touch(scope, probe.field, siteOf(actor, scope, probe, assigns), assigns);
        }
      }
    }
    probe.epoch = epoch;
  }

  private static Site siteOf(Actor actor, Scope scope, Probe probe, boolean assigns) {
    if (Role.of(probe.className) == Role.PROJECT) {
      return probe.site();
    }
    if (!assigns && scope.ledger.isWatching(probe.field)) {
      return null;
    }
    return Callers.find(actor, Callers.Purpose.STATE, probe.site().what);
  }

  private static StaticField resolve(Probe probe) {
    try {
      // The instruction has resolved the class already, so this asks no loader.
      Class<?> owner = Class.forName(probe.owner.replace('/', '.'), false, probe.loader.get());
      return StaticField.of(owner, probe.member);
    } catch (ClassNotFoundException | LinkageError e) {
      return StaticField.UNKNOWN;
    }
  }

  private static void touch(Scope scope, StaticField field, Site site, boolean assigns) {
    if (site == null) {
      return;
    }
    Fingerprint before = scope.ledger.watch(field, site, assigns);
    if (before != null && before.immutable && field.isFinal && !assigns) {
      field.constant = true;
      scope.ledger.forget(field);
    } else if (!assigns) {
      scope.ledger.read(field.name, site);
    }
  }

  /** Precedes a read, or with 1 a write, through reflection. */
  public static void reflect(Object reflected, int assigns) {
    Field field = (Field) reflected;
    Scope scope = Session.scope;
    if (!Modifier.isStatic(field.getModifiers()) || !scope.traced) {
      return;
    }
    try (Actor actor = Actor.enter()) {
      Class<?> owner = field.getDeclaringClass();
      Role role = actor == null ? Role.AGENT : Role.of(owner.getName());
      if (role != Role.PROJECT && role != Role.LIBRARY || field.isSynthetic()) {
        return;
      }
      // The hook must not be what initialises the class, as the initialiser would go untraced.
      if (assigns == 0 && !scope.samples(Scope.Topic.STATE) || !Initialization.isDone(owner)) {
        return;
      }
      StaticField cell = StaticField.of(owner, field.getName());
      if (cell != StaticField.UNKNOWN && (assigns != 0 || !cell.constant)) {
        String what = assigns == 0 ? "Field.get()" : "Field.set()";
        touch(scope, cell, Callers.find(actor, Callers.Purpose.MOCK, what), assigns != 0);
      }
    }
  }

  /** Ends a static initialiser. What it did to its own class's fields is no write. */
  public static void initialized(String className) {
    Scope scope = Session.scope;
    try (Actor actor = scope.traced ? Actor.enter() : null) {
      if (actor != null && scope.ledger.forgetFieldsOf(className)) {
        Probe.rearmAll();
      }
    }
  }
}
