package java.neuroflake;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.ConcurrentModificationException;
import java.util.Enumeration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.PriorityQueue;

/** A table's iterator in another order. It removes, and fails fast, as the table's own does. */
final class Shuffled implements Iterator<Object>, Enumeration<Object> {
  static final int KEYS = 0;
  static final int VALUES = 1;
  static final int ENTRIES = 2;

  private static final Method REMOVE_FROM_HEAP =
      Internals.open(Internals.method(PriorityQueue.class, "removeEq", Object.class));
  private static final Field WEAK_KEY =
      Internals.field(Table.WEAK.cursor.getDeclaringClass(), "currentKey");

  private final Iterator<?> original;
  private final Object table;
  private final Table kind;
  private final int part;
  private final List<Object> elements = new ArrayList<>();
  /** For each element, the original's cursor when it returned it. */
  private final List<Object> nodes = new ArrayList<>();
  /** These also keep the entries of a weak map alive. */
  private final List<Object> keys = new ArrayList<>();

  private final int[] order;
  private int position;
  private boolean removable;
  private int expectedChanges;

  Shuffled(Iterator<?> original, Object table, int part, Permutation permutation) {
    this.original = original;
    this.table = table;
    this.part = part;
    kind = Table.of(table);
    expectedChanges = kind.changes(table);
    Object[] slots =
        kind == Table.IDENTITY ? (Object[]) Internals.peek(original, "traversalTable") : null;
    while (original.hasNext()) {
      Object element = original.next();
      Object node = kind.cursor == null ? null : Internals.get(kind.cursor, original);
      Object key = part == ENTRIES ? ((Map.Entry<?, ?>) element).getKey() : element;
      if (part == VALUES) {
        key = slots != null ? slots[(Integer) node] : ((Map.Entry<?, ?>) node).getKey();
      }
      keys.add(key);
      nodes.add(node);
      elements.add(slots != null && part == ENTRIES ? new IdentityEntry(element) : element);
    }
    boolean salted = kind == Table.IMMUTABLE || kind == Table.IDENTITY;
    order = permutation.of(keys.toArray(), salted);
  }

  /** Goes through a collection, or through a map's entries. */
  static Shuffled over(Object view, Object table, int part, Permutation permutation) {
    Actor actor = Actor.enter();
    try {
      Collection<?> all =
          view instanceof Map ? ((Map<?, ?>) view).entrySet() : (Collection<?>) view;
      return new Shuffled(all.iterator(), Table.behind(table), part, permutation);
    } finally {
      Actor.leave(actor);
    }
  }

  @Override
  public boolean hasNext() {
    return position < order.length;
  }

  @Override
  public Object next() {
    checkUnchanged();
    return nextElement();
  }

  int size() {
    return order.length;
  }

  void checkUnchanged() {
    if (kind.changes(table) != expectedChanges) {
      throw new ConcurrentModificationException();
    }
  }

  @Override
  public boolean hasMoreElements() {
    return hasNext();
  }

  @Override
  public Object nextElement() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    removable = true;
    int index = order[position++];
    // A value may have been replaced since the pass began.
    if (part == VALUES && (kind == Table.HASH || kind == Table.LEGACY || kind == Table.WEAK)) {
      return ((Map.Entry<?, ?>) nodes.get(index)).getValue();
    } else if (part == VALUES && kind == Table.IDENTITY) {
      return ((Map<?, ?>) table).get(keys.get(index));
    }
    return elements.get(index);
  }

  @Override
  public void remove() {
    if (kind == Table.IMMUTABLE) {
      throw new UnsupportedOperationException();
    }
    if (!removable) {
      throw new IllegalStateException();
    }
    checkUnchanged();
    removable = false;
    int index = order[position - 1];
    if (kind == Table.IDENTITY) {
      ((Map<?, ?>) table).remove(keys.get(index));
    } else if (kind == Table.HEAP) {
      Internals.call(REMOVE_FROM_HEAP, table, elements.get(index));
    } else {
      Internals.set(kind.cursor, original, nodes.get(index));
      if (kind == Table.WEAK) {
        Internals.set(WEAK_KEY, original, keys.get(index));
      }
      original.remove();
    }
    expectedChanges = kind.changes(table);
  }

  /** The map's own entries point at slots, which a removal moves. */
  @SuppressWarnings("serial")
  private final class IdentityEntry extends AbstractMap.SimpleEntry<Object, Object> {
    IdentityEntry(Object entry) {
      super((Map.Entry<?, ?>) entry);
    }

    @Override
    @SuppressWarnings("unchecked")
    public Object setValue(Object value) {
      super.setValue(value);
      return ((Map<Object, Object>) table).put(getKey(), value);
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Map.Entry
          && ((Map.Entry<?, ?>) other).getKey() == getKey()
          && ((Map.Entry<?, ?>) other).getValue() == getValue();
    }

    @Override
    public int hashCode() {
      return System.identityHashCode(getKey()) ^ System.identityHashCode(getValue());
    }
  }
}
