package java.neuroflake;

import java.lang.ref.Reference;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;

/** Collects the facts of a fingerprint, nearest first, so that a limit cuts off the farthest. */
final class GraphWalk {
  /** How many elements of a primitive array cost as much as one object. */
  private static final int PRIMITIVES_FOR_AN_OBJECT = 16;

  private static final Field LOCALS = Internals.field(Thread.class, "threadLocals");
  private static final Field INHERITED = Internals.field(Thread.class, "inheritableThreadLocals");
  private static final Field SLOTS = Internals.field(LOCALS.getType(), "table");
  private static final Field SLOT_VALUE =
      Internals.field(SLOTS.getType().getComponentType(), "value");

  /** The number of entries in all maps, which is no fact, since a cache may grow. */
  long entries;

  boolean mutable;
  boolean cut;

  private final int limit;
  private final Map<Object, Object> seen = new IdentityHashMap<>(4);
  private final List<Object> queue = new ArrayList<>();
  private long[] paths = new long[8];
  private long[] facts = new long[8];
  private int factCount;

  GraphWalk(int limit) {
    this.limit = limit;
  }

  long[] factsOf(Object root) {
    reach(root, 0);
    for (int next = 0; next < queue.size(); next++) {
      try {
        visit(queue.get(next), paths[next]);
      } catch (LinkageError | RuntimeException e) {
        // Another thread is changing it, or it is not yet constructed.
        mutable = true;
      }
    }
    return Arrays.copyOf(facts, factCount);
  }

  private void fact(long path, long value) {
    if (factCount == facts.length) {
      facts = Arrays.copyOf(facts, factCount * 2);
    }
    facts[factCount++] = Dice.mix(path, value);
  }

  private boolean hasRoom() {
    cut |= factCount >= limit;
    return !cut;
  }

  private void reach(Object value, long path) {
    if (value == null) {
      return;
    }
    Layout layout = Layout.of(value.getClass());
    if (layout.shape == Layout.Shape.VALUE) {
      fact(path, layout.name * 31L + value.hashCode());
    } else if (Mocks.isMock(value)) {
      mutable = true;
      fact(path, Dice.mix(System.identityHashCode(value), Mocks.calls));
    } else if (layout.shape == Layout.Shape.OPAQUE || path != 0 && Beans.isBean(value)) {
      fact(path, System.identityHashCode(value));
    } else {
      fact(path, value instanceof Enum ? layout.name + ((Enum<?>) value).ordinal() : layout.name);
      mutable |= layout.mutable;
      if (seen.put(value, value) == null) {
        if (queue.size() == paths.length) {
          paths = Arrays.copyOf(paths, paths.length * 2);
        }
        paths[queue.size()] = path;
        queue.add(value);
      }
    }
  }

  private void visit(Object value, long path) {
    Layout layout = Layout.of(value.getClass());
    switch (layout.shape) {
      case ARRAY:
        visitArray(value, path);
        break;
      case MAP:
        visitMap((Map<?, ?>) value, path);
        break;
      case SEQUENCE:
        visitSequence((Collection<?>) value, path);
        break;
      case THREAD_LOCAL:
        visitThreadLocal(value, path);
        break;
      case POOL:
        // The sign of this number says whether the pool still takes tasks.
        Field control = Internals.field(ThreadPoolExecutor.class, "ctl");
        fact(path, ((AtomicInteger) Internals.get(control, value)).get() >> 31);
        break;
      case TEXT:
        CharSequence text = (CharSequence) value;
        int length = Math.min(text.length(), limit * PRIMITIVES_FOR_AN_OBJECT);
        fact(path, Dice.mix(text.length(), text.subSequence(0, length).hashCode()));
        break;
      default:
        break;
    }
    for (Field field : layout.fields) {
      if (hasRoom()) {
        reach(Internals.get(field, value), Dice.mix(path, field.getName().hashCode()));
      }
    }
  }

  private void visitMap(Map<?, ?> map, long path) {
    entries += map.size();
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      if (!hasRoom()) {
        return;
      }
      Object key = entry.getKey();
      boolean isValue = key != null && Layout.of(key.getClass()).shape == Layout.Shape.VALUE;
      long place = Dice.mix(path, isValue ? key.hashCode() : System.identityHashCode(key));
      reach(key, place);
      reach(entry.getValue(), place + 1);
    }
  }

  private void visitSequence(Collection<?> elements, long path) {
    fact(path + 1, elements.size());
    int index = 0;
    for (Object element : elements) {
      if (!hasRoom()) {
        return;
      }
      reach(element, Dice.mix(path, index++));
    }
  }

  private void visitArray(Object array, long path) {
    int length = Array.getLength(array);
    if (array instanceof Object[]) {
      for (int i = 0; i < length && i < limit * PRIMITIVES_FOR_AN_OBJECT && hasRoom(); i++) {
        reach(((Object[]) array)[i], Dice.mix(path, i));
      }
      return;
    }
    Object start = array;
    if (length > limit * PRIMITIVES_FOR_AN_OBJECT) {
      int kept = limit * PRIMITIVES_FOR_AN_OBJECT;
      start = Array.newInstance(array.getClass().getComponentType(), kept);
      System.arraycopy(array, 0, start, 0, kept);
    }
    fact(path + 1, Dice.mix(length, Arrays.deepHashCode(new Object[] {start})));
  }

  /** Reads the value of the test's thread from its table, since get would make one. */
  private void visitThreadLocal(Object local, long path) {
    Field field = local instanceof InheritableThreadLocal ? INHERITED : LOCALS;
    Object table = Internals.get(field, Session.scope.thread);
    Object value = null;
    for (Object slot : table == null ? new Object[0] : (Object[]) Internals.get(SLOTS, table)) {
      if (slot != null && ((Reference<?>) slot).get() == local) {
        value = Internals.get(SLOT_VALUE, slot);
      }
    }
    reach(value, path + 1);
    // With no initial value it is no cache, and its first value is a change like any other.
    if (local.getClass() == ThreadLocal.class || local.getClass() == InheritableThreadLocal.class) {
      fact(path + 2, value == null ? 0 : 1);
    }
  }
}
