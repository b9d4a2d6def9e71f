package java.neuroflake;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalAmount;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadPoolExecutor;

/** How a fingerprint looks into the objects of one class, without running code of the project. */
final class Layout {
  /** What there is to an object, besides its fields. */
  enum Shape {
    /** An immutable value of the JDK, whose hashCode is safe and depends on its content. */
    VALUE,
    /** Only its identity counts. */
    OPAQUE,
    FIELDS,
    ARRAY,
    MAP,
    SEQUENCE,
    THREAD_LOCAL,
    POOL,
    TEXT
  }

  private static final Set<String> MAPS =
      words(
          "HashMap TreeMap Hashtable Properties IdentityHashMap WeakHashMap EnumMap"
              + " ConcurrentHashMap ConcurrentSkipListMap");
  private static final Set<String> SEQUENCES =
      words(
          "ArrayList LinkedList Vector ArrayDeque PriorityQueue RegularEnumSet JumboEnumSet"
              + " CopyOnWriteArrayList ConcurrentLinkedQueue ConcurrentLinkedDeque"
              + " LinkedBlockingQueue LinkedBlockingDeque ArrayBlockingQueue");
  /** The JDK's classes whose fields are their state. */
  private static final String[] TRANSPARENT = {
    "java.util.Collections$",
    "java.util.ImmutableCollections$",
    "java.util.Arrays$",
    "java.util.AbstractMap$",
    "java.util.HashSet",
    "java.util.TreeSet",
    "java.util.BitSet",
    "java.util.Optional",
    "java.util.Date",
    "java.util.Properties",
    "java.util.concurrent.CopyOnWriteArraySet",
    "java.util.concurrent.ConcurrentSkipListSet",
    "java.util.concurrent.ConcurrentHashMap$CollectionView",
    "java.util.concurrent.Executors$",
    "java.util.concurrent.CountDownLatch",
    "java.util.concurrent.atomic.",
    "java.io.StringWriter",
    "java.time.Clock$",
  };
  /** Of these only one field counts, as the others are scratch space or reach the whole JVM. */
  private static final String[][] SUMMARIES = {
    {"java.util.Calendar", "zone"},
    {"java.util.TimeZone", "ID"},
    {"java.io.File", "path"},
    {"java.io.ByteArrayOutputStream", "count"},
    {"java.text.DateFormat", "calendar"},
    {"java.util.concurrent.locks.AbstractQueuedSynchronizer", "state"},
    {"java.util.concurrent.Semaphore", "sync"},
  };

  private static final String[] MACHINERY = {
    "org.springframework.context.",
    "org.springframework.beans.factory.",
    "org.codehaus.groovy.",
    "groovy.lang.MetaClass",
    "kotlin.reflect.",
  };
  /** Fields that change while the value does not. */
  private static final Set<String> CACHES =
      words("keySet entrySet values mutex cdate modCount hash hashCode memoizedHashCode");

  private static final ClassValue<Layout> BY_CLASS =
      new ClassValue<Layout>() {
        @Override
        protected Layout computeValue(Class<?> type) {
          try {
            return new Layout(type);
          } catch (LinkageError | RuntimeException e) {
            // The type of a field is missing, or a security manager objects.
            return of(Object.class);
          }
        }
      };

  final Shape shape;
  final Field[] fields;
  final int name;
  /** Whether its objects can change, leaving aside what their fields refer to. */
  final boolean mutable;

  private Layout(Class<?> type) {
    name = type.getName().hashCode();
    shape = shapeOf(type);
    List<Field> found = new ArrayList<>();
    if (shape != Shape.VALUE && shape != Shape.OPAQUE && shape != Shape.ARRAY) {
      for (Class<?> above = type; above != null; above = above.getSuperclass()) {
        collectFields(above, found);
      }
    }
    fields = found.toArray(new Field[0]);
    boolean variable = shape != Shape.VALUE && shape != Shape.OPAQUE && shape != Shape.FIELDS;
    for (Field field : fields) {
      variable |= !Modifier.isFinal(field.getModifiers());
    }
    mutable = variable;
  }

  static Layout of(Class<?> type) {
    return BY_CLASS.get(type);
  }

  private static Set<String> words(String text) {
    return new HashSet<>(Arrays.asList(text.split(" ")));
  }

  private static Shape shapeOf(Class<?> type) {
    if (type.isArray()) {
      return Shape.ARRAY;
    } else if (Role.isJdk(type) && isValue(type)) {
      return Shape.VALUE;
    } else if (type == StringBuilder.class || type == StringBuffer.class) {
      return Shape.TEXT;
    } else if (ThreadLocal.class.isAssignableFrom(type)) {
      return Shape.THREAD_LOCAL;
    } else if (ThreadPoolExecutor.class.isAssignableFrom(type)) {
      return Shape.POOL;
    } else if (isMachinery(type)) {
      return Shape.OPAQUE;
    }
    for (Class<?> above = type; above != null; above = above.getSuperclass()) {
      String name = above.getName();
      String simpleName = name.startsWith("java.") ? name.substring(name.lastIndexOf('.') + 1) : "";
      if (MAPS.contains(simpleName) || SEQUENCES.contains(simpleName)) {
        if (Internals.overrides(type, "entrySet", "iterator", "listIterator", "size")) {
          return Shape.FIELDS;
        }
        return Map.class.isAssignableFrom(type) ? Shape.MAP : Shape.SEQUENCE;
      } else if (isTransparent(name) || summaryOf(above) != null) {
        return Shape.FIELDS;
      }
    }
    return Role.isJdk(type) ? Shape.OPAQUE : Shape.FIELDS;
  }

  private static boolean isValue(Class<?> type) {
    if (Number.class.isAssignableFrom(type)) {
      return !type.getName().startsWith("java.util.");
    }
    return type == String.class
        || type == Boolean.class
        || type == Character.class
        || type == Locale.class
        || type.getName().equals("java.net.URI")
        || type.getName().equals("java.util.UUID")
        || Charset.class.isAssignableFrom(type)
        || Path.class.isAssignableFrom(type)
        || ZoneId.class.isAssignableFrom(type)
        || TemporalAccessor.class.isAssignableFrom(type)
        || TemporalAmount.class.isAssignableFrom(type);
  }

  private static boolean isMachinery(Class<?> type) {
    if (Thread.class.isAssignableFrom(type) || ClassLoader.class.isAssignableFrom(type)) {
      return true;
    }
    Role role = Role.of(type.getName());
    if (role == Role.PROJECT) {
      return false;
    }
    return role == Role.RUNNER || role == Role.MOCKING || startsWithAny(type.getName(), MACHINERY);
  }

  private static boolean isTransparent(String name) {
    return startsWithAny(name, TRANSPARENT);
  }

  private static boolean startsWithAny(String name, String[] prefixes) {
    for (String prefix : prefixes) {
      if (name.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }

  private static String summaryOf(Class<?> type) {
    for (String[] summary : SUMMARIES) {
      if (summary[0].equals(type.getName())) {
        return summary[1];
      }
    }
    return Role.of(type.getName()) == Role.LOGGING ? "level" : null;
  }

  private static void collectFields(Class<?> type, List<Field> found) {
    String only = summaryOf(type);
    boolean jdk = Role.isJdk(type);
    if (only == null && jdk && !isTransparent(type.getName())) {
      return;
    }
    if (jdk && type.getName().equals("java.util.Properties")) {
      only = "defaults";
    }
    for (Field field : type.getDeclaredFields()) {
      String name = field.getName();
      boolean isCache = CACHES.contains(name) && (jdk || field.getType().isPrimitive());
      boolean counts = only == null ? !isCache : only.equals(name);
      if (counts && !Modifier.isStatic(field.getModifiers())) {
        found.add(Internals.open(field));
      }
    }
  }
}
