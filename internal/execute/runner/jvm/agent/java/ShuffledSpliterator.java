package java.neuroflake;

import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;

/** A table's spliterator in another order. Like the table's own, it binds at its first use. */
final class ShuffledSpliterator implements Spliterator<Object> {
  private final Object view;
  private final Object table;
  private final int part;
  private final Permutation permutation;
  private final int characteristics;
  private Spliterator<Object> bound;

  ShuffledSpliterator(
      Object view, Object table, int part, Permutation permutation, int characteristics) {
    this.view = view;
    this.table = table;
    this.part = part;
    this.permutation = permutation;
    this.characteristics = characteristics;
  }

  private Spliterator<Object> bound() {
    if (bound == null) {
      Shuffled elements = Shuffled.over(view, table, part, permutation);
      Object[] array = new Object[elements.size()];
      for (int i = 0; i < array.length; i++) {
        array[i] = elements.nextElement();
      }
      bound = Spliterators.spliterator(array, characteristics & ~CONCURRENT);
    }
    return bound;
  }

  @Override
  public boolean tryAdvance(Consumer<? super Object> action) {
    return bound().tryAdvance(action);
  }

  @Override
  public Spliterator<Object> trySplit() {
    return bound().trySplit();
  }

  @Override
  public long estimateSize() {
    return bound().estimateSize();
  }

  @Override
  public int characteristics() {
    return characteristics;
  }
}
