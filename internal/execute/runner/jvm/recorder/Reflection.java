package neuroflake.recorder;

import java.lang.reflect.Field;
import java.lang.reflect.Method;

/** Reaches into Maven and Surefire, whose jars are not at hand when this is compiled. */
final class Reflection {
  private Reflection() {}

  /** Calls a public method, chosen by its name and its arguments. */
  static Object call(Object target, String name, Object... arguments)
      throws ReflectiveOperationException {
    for (Method method : target.getClass().getMethods()) {
      if (method.getName().equals(name) && accepts(method.getParameterTypes(), arguments)) {
        method.setAccessible(true);
        return method.invoke(target, arguments);
      }
    }
    throw new NoSuchMethodException(target.getClass().getName() + "." + name);
  }

  private static boolean accepts(Class<?>[] types, Object[] arguments) {
    boolean accepts = types.length == arguments.length;
    for (int i = 0; accepts && i < types.length; i++) {
      accepts = types[i].isInstance(arguments[i]);
    }
    return accepts;
  }

  /** Returns a parameter of a goal, or null where this version has none. */
  static Object get(Object mojo, String name) throws IllegalAccessException {
    Field field = field(mojo, name);
    return field == null ? null : field.get(mojo);
  }

  /** Sets a parameter of a goal, where this version has it. */
  static void set(Object mojo, String name, Object value) throws IllegalAccessException {
    Field field = field(mojo, name);
    if (field != null) {
      field.set(mojo, value);
    }
  }

  private static Field field(Object target, String name) {
    for (Class<?> type = target.getClass(); type != null; type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (field.getName().equals(name)) {
          field.setAccessible(true);
          return field;
        }
      }
    }
    return null;
  }
}
