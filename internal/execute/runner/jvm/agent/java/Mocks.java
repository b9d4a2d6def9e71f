package java.neuroflake;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Hooks in Mockito, for the mocks that outlive a test. */
public final class Mocks {
  /** The number of calls to any mock. A mock remembers its calls, out of a fingerprint's sight. */
  static volatile long calls;

  private static final WeakIdentityMap<Boolean> MOCKS = new WeakIdentityMap<>();
  private static final Set<String> OPEN = ConcurrentHashMap.newKeySet();

  private Mocks() {}

  /** Takes a new mock or spy, whose class may be the JDK's and whose methods must not be called. */
  public static Object created(Object mock) {
    if (mock != null) {
      MOCKS.add(mock, true);
    }
    return mock;
  }

  static boolean isMock(Object value) {
    return MOCKS.get(value) != null;
  }

  /** Precedes a call to a mock. */
  public static void called() {
    calls++;
  }

  /** Precedes the opening of a mock of a class's static methods or constructors. */
  public static void opening(Object type) {
    consulted(type);
    watch(type);
  }

  /** Says, with 1 or 0, whether such a mock is open from now on. */
  public static void setOpen(Object type, int open) {
    if (open == 0) {
      watch(type);
      OPEN.remove(nameOf(type));
    } else {
      OPEN.add(nameOf(type));
    }
  }

  /** Precedes a call that an open mock of the class would answer. */
  public static void consulted(Object type) {
    Scope scope = Session.scope;
    try (Actor actor = scope.samples(Scope.Topic.STATE) ? Actor.enter() : null) {
      Site site = actor == null ? null : Callers.find(actor, Callers.Purpose.MOCK, "mockStatic()");
      if (site != null) {
        scope.ledger.read(nameOf(type), site);
      }
    }
  }

  /** Precedes each constructor of a class that has ever been mocked, in any way. */
  public static void constructing(Object type) {
    if (!OPEN.isEmpty() && OPEN.contains(nameOf(type))) {
      consulted(type);
    }
  }

  private static void watch(Object type) {
    Scope scope = Session.scope;
    try (Actor actor = scope.traced ? Actor.enter() : null) {
      if (actor != null) {
        Cell cell =
            new Cell(nameOf(type)) {
              @Override
              Object value() {
                return OPEN.contains(name);
              }
            };
        scope.ledger.watch(cell, Callers.find(actor, Callers.Purpose.MOCK, "mockStatic()"), true);
      }
    }
  }

  private static String nameOf(Object type) {
    return "static mock of " + ((Class<?>) type).getName();
  }
}
