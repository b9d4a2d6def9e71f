package java.neuroflake;

import java.lang.reflect.Field;
import java.util.Collection;
import java.util.HashMap;
import java.util.Hashtable;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.PriorityBlockingQueue;

/** The kinds of collection whose order is open. Their methods may be overridden or mocked. */
enum Table {
  HASH(HashMap.class, "size", "$HashIterator", "current"),
  LEGACY(Hashtable.class, "count", "$Enumerator", "lastReturned"),
  WEAK(WeakHashMap.class, "size", "$HashIterator", "lastReturned"),
  IDENTITY(IdentityHashMap.class, "size", "$IdentityHashMapIterator", "lastReturnedIndex"),
  CONCURRENT(ConcurrentHashMap.class, null, "$BaseIterator", "lastReturned"),
  HEAP(PriorityQueue.class, "size", null, null),
  BLOCKING_HEAP(PriorityBlockingQueue.class, "size", null, null),
  /** What Set.of and Map.of return. */
  IMMUTABLE(Object.class, null, null, null);

  private static final Table[] ALL = values();
  private static final Class<?> VIEW =
      Internals.type("java.util.concurrent.ConcurrentHashMap$CollectionView");
  private static final Field MAP_OF_VIEW = Internals.field(VIEW, "map");

  /** The field in which its iterator keeps the place of the element last returned. */
  final Field cursor;

  private final Class<?> type;
  private final Field size;
  private final Field changes;

  Table(Class<?> type, String size, String iterator, String cursor) {
    this.type = type;
    this.size = size == null ? null : Internals.field(type, size);
    changes = size == null ? null : Internals.field(type, "modCount");
    this.cursor =
        cursor == null ? null : Internals.field(Internals.type(type.getName() + iterator), cursor);
  }

  /** Returns the map of a concurrent map's view, and any other object itself. */
  static Object behind(Object table) {
    return VIEW.isInstance(table) ? Internals.get(MAP_OF_VIEW, table) : table;
  }

  /** Returns the kind of a table, or null if its order is specified. */
  static Table of(Object table) {
    if (table == null || table instanceof LinkedHashMap) {
      return null;
    }
    for (Table kind : ALL) {
      if (kind.type.isInstance(table)) {
        return kind;
      }
    }
    return null;
  }

  long size(Object table) {
    if (size != null) {
      return (Integer) Internals.get(size, table);
    } else if (this == CONCURRENT) {
      return ((ConcurrentHashMap<?, ?>) table).mappingCount();
    }
    return table instanceof Map ? ((Map<?, ?>) table).size() : ((Collection<?>) table).size();
  }

  /** Returns the count by which its iterators notice a change, or 0 if they tolerate one. */
  int changes(Object table) {
    return changes == null ? 0 : (Integer) Internals.get(changes, table);
  }
}
