package java.neuroflake;

import java.lang.reflect.Method;

/** Asks the JVM whether a class is initialised, which no public API tells. */
final class Initialization {
  private static final Class<?> TYPE =
      Internals.type(Internals.RELEASE == 8 ? "sun.misc.Unsafe" : "jdk.internal.misc.Unsafe");
  private static final Object UNSAFE = Internals.get(Internals.field(TYPE, "theUnsafe"), null);
  private static final Method IS_PENDING =
      Internals.open(Internals.method(TYPE, "shouldBeInitialized", Class.class));

  private Initialization() {}

  static boolean isDone(Class<?> type) {
    return !(Boolean) Internals.call(IS_PENDING, UNSAFE, type);
  }
}
