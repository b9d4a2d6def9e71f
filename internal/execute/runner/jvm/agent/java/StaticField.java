package java.neuroflake;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A static field, with what it reaches. */
final class StaticField extends Cell {
  /** Stands for a field that cannot be read. */
  static final StaticField UNKNOWN = new StaticField();

  private static final String[] HOUSEKEEPING = {
    "cache", "count", "serial", "seq", "next", "number", "pool", "buffer", "recycler", "intern"
  };

  private static final ClassValue<Map<String, StaticField>> BY_CLASS =
      new ClassValue<Map<String, StaticField>>() {
        @Override
        protected Map<String, StaticField> computeValue(Class<?> type) {
          return new ConcurrentHashMap<>();
        }
      };

  final String className;
  final boolean isFinal;
  /** Whether nothing can change it. */
  volatile boolean constant;

  private final Field field;

  private StaticField() {
    super("");
    className = "";
    field = null;
    isFinal = true;
    constant = true;
  }

  private StaticField(Field field) {
    super(field.getDeclaringClass().getName() + "." + field.getName());
    this.field = field;
    className = field.getDeclaringClass().getName();
    isFinal = Modifier.isFinal(field.getModifiers()) && field.getDeclaringClass() != System.class;
  }

  static StaticField of(Class<?> type, String name) {
    StaticField known = BY_CLASS.get(type).get(name);
    if (known == null) {
      known = find(type, name);
      BY_CLASS.get(type).put(name, known);
    }
    return known;
  }

  private static StaticField find(Class<?> type, String name) {
    try {
      Field field = Internals.field(type, name);
      if (field == null) {
        return UNKNOWN;
      }
      Class<?> owner = field.getDeclaringClass();
      return owner == type ? new StaticField(field) : of(owner, name);
    } catch (LinkageError | RuntimeException e) {
      // The type of another field is missing, or a security manager objects.
      return UNKNOWN;
    }
  }

  @Override
  Object value() {
    return Internals.get(field, null);
  }

  /** A library's caches and serial numbers change in ways of their own, so the name must tell. */
  @Override
  boolean isHousekeeping() {
    String lower = field.getName().toLowerCase(Locale.ROOT);
    for (String word : HOUSEKEEPING) {
      if (lower.contains(word)) {
        return isInLibrary();
      }
    }
    return false;
  }

  @Override
  boolean isInLibrary() {
    return Role.of(className) == Role.LIBRARY;
  }

  @Override
  boolean canFill() {
    return true;
  }
}
