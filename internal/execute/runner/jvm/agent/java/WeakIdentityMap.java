package java.neuroflake;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Notes on the project's objects, which neither keep them alive nor call their methods. */
final class WeakIdentityMap<V> {
  private final Map<Key, V> values = new ConcurrentHashMap<>();
  private final ReferenceQueue<Object> collected = new ReferenceQueue<>();

  private static final class Key extends WeakReference<Object> {
    private final int hash;

    Key(Object object, ReferenceQueue<Object> queue) {
      super(object, queue);
      hash = System.identityHashCode(object);
    }

    @Override
    public int hashCode() {
      return hash;
    }

    @Override
    public boolean equals(Object other) {
      return this == other || other instanceof Key && get() != null && get() == ((Key) other).get();
    }
  }

  V get(Object object) {
    return values.isEmpty() ? null : values.get(new Key(object, null));
  }

  /** Keeps the first value for an object, and returns it. */
  V add(Object object, V value) {
    for (Reference<?> key = collected.poll(); key != null; key = collected.poll()) {
      values.remove(key);
    }
    V known = values.putIfAbsent(new Key(object, collected), value);
    return known == null ? value : known;
  }

  V remove(Object object) {
    return values.isEmpty() ? null : values.remove(new Key(object, null));
  }

  int size() {
    return values.size();
  }
}
