package java.neuroflake;

import java.lang.instrument.Instrumentation;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.Collections;
import java.util.Map;
import java.util.Set;

/** Reaches private members. It opens packages to the agent alone, so tests gain no access. */
final class Internals {
  /** The JDK's feature release, such as 17. */
  static final int RELEASE = release();

  private static Instrumentation instrumentation;

  private Internals() {}

  private static int release() {
    String version = System.getProperty("java.specification.version");
    return Integer.parseInt(version.substring(version.indexOf('.') + 1));
  }

  static void use(Instrumentation given) {
    instrumentation = given;
  }

  static <T extends AccessibleObject & Member> T open(T member) {
    if (RELEASE > 8) {
      try {
        openPackage(member.getDeclaringClass());
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException(e);
      }
    }
    member.setAccessible(true);
    return member;
  }

  /** Modules are newer than the Java 8 that the agent is written in. */
  private static final class Modules {
    static final Class<?> MODULE = type("java.lang.Module");
    static final Method OF_CLASS = method(Class.class, "getModule");
    static final Method IS_OPEN = method(MODULE, "isOpen", String.class, MODULE);
    static final Method REDEFINE =
        method(
            Instrumentation.class,
            "redefineModule",
            MODULE,
            Set.class,
            Map.class,
            Map.class,
            Set.class,
            Map.class);
  }

  private static void openPackage(Class<?> type) throws ReflectiveOperationException {
    Object module = Modules.OF_CLASS.invoke(type);
    Object own = Modules.OF_CLASS.invoke(Internals.class);
    String name = type.getName().substring(0, Math.max(0, type.getName().lastIndexOf('.')));
    if (!(Boolean) Modules.IS_OPEN.invoke(module, name, own)) {
      Set<?> none = Collections.emptySet();
      Map<?, ?> nothing = Collections.emptyMap();
      Map<?, ?> opens = Collections.singletonMap(name, Collections.singleton(own));
      Modules.REDEFINE.invoke(instrumentation, module, none, nothing, opens, none, nothing);
    }
  }

  /** Finds a class of the boot loader. */
  static Class<?> type(String name) {
    try {
      return Class.forName(name, false, null);
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException(e);
    }
  }

  static void initialize(String name) {
    try {
      Class.forName(name, true, null);
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException(e);
    }
  }

  static Method method(Class<?> type, String name, Class<?>... parameters) {
    try {
      return type.getDeclaredMethod(name, parameters);
    } catch (NoSuchMethodException e) {
      throw new IllegalStateException(e);
    }
  }

  static Object call(Method method, Object receiver, Object... arguments) {
    try {
      return method.invoke(receiver, arguments);
    } catch (ReflectiveOperationException e) {
      // A test may overflow the stack or the heap on purpose, and expects to see that error.
      if (e.getCause() instanceof Error) {
        throw (Error) e.getCause();
      }
      throw new IllegalStateException(e);
    }
  }

  /** Finds a field as the JVM does, in a class or above it, or returns null. */
  static Field field(Class<?> type, String name) {
    for (Field field : type.getDeclaredFields()) {
      if (field.getName().equals(name)) {
        return open(field);
      }
    }
    for (Class<?> implemented : type.getInterfaces()) {
      Field field = field(implemented, name);
      if (field != null) {
        return field;
      }
    }
    return type.getSuperclass() == null ? null : field(type.getSuperclass(), name);
  }

  static Object get(Field field, Object owner) {
    try {
      return field.get(owner);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Reads a field of a library's object, or returns null if this version has no such field. */
  static Object peek(Object owner, String name) {
    Field field = owner == null ? null : field(owner.getClass(), name);
    return field == null ? null : get(field, owner);
  }

  static void set(Field field, Object owner, Object value) {
    try {
      field.set(owner, value);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Says whether a class has one of these public methods from outside the JDK. */
  static boolean overrides(Class<?> type, String... names) {
    for (Class<?> above = type; !Role.isJdk(above); above = above.getSuperclass()) {
      for (Method method : above.getDeclaredMethods()) {
        for (String name : names) {
          if (method.getName().equals(name)) {
            return true;
          }
        }
      }
    }
    return false;
  }
}
