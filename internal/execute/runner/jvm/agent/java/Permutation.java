package java.neuroflake;

import java.io.File;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;

/** One choice of order, for one pass through some elements. */
final class Permutation {
  private final long seed;
  private final Dice dice;

  Permutation(long seed, Dice dice) {
    this.seed = seed;
    this.dice = dice;
  }

  /**
   * Returns the positions of the keys in their new order.
   *
   * <p>Where the order differs from one JVM to the next, no seed would repeat it. Such keys are
   * sorted first. Seed 1 reverses that and seed 2 keeps it, so one of them differs from any order.
   */
  int[] of(Object[] keys, boolean salted) {
    int count = keys.length;
    int[] order = new int[count];
    Integer[] sorted = sorted(keys, count, salted);
    for (int i = 0; i < count; i++) {
      order[seed == 1 ? count - 1 - i : i] = sorted == null ? i : sorted[i];
    }
    if (seed == 1 || seed == 2 && sorted != null) {
      return order;
    }
    for (int i = count - 1; i > 0; i--) {
      int other = (int) dice.below(i + 1);
      int moved = order[i];
      order[i] = order[other];
      order[other] = moved;
    }
    return order;
  }

  /** Reorders a listing. */
  void apply(Object[] elements) {
    Object[] before = elements.clone();
    int[] order = of(before, true);
    for (int i = 0; i < order.length; i++) {
      elements[i] = before[order[i]];
    }
  }

  private static Integer[] sorted(Object[] keys, int count, boolean salted) {
    final String[] names = new String[count];
    Integer[] order = new Integer[count];
    for (int i = 0; i < count; i++) {
      names[i] = nameOf(keys[i], salted);
      if (names[i] == null) {
        return null;
      }
      order[i] = i;
    }
    Arrays.sort(
        order,
        new Comparator<Integer>() {
          @Override
          public int compare(Integer first, Integer second) {
            return names[first].compareTo(names[second]);
          }
        });
    return order;
  }

  /** Names a key whose place depends on an address, a salt or a file system, or returns null. */
  private static String nameOf(Object key, boolean salted) {
    if (key instanceof Enum) {
      return ((Enum<?>) key).name();
    } else if (key instanceof Class) {
      return ((Class<?>) key).getName();
    } else if (key instanceof Method) {
      Method method = (Method) key;
      String owner = method.getDeclaringClass().getName();
      return method.getName() + Arrays.toString(method.getParameterTypes()) + owner;
    } else if (!salted || key == null || !Role.isJdk(key.getClass())) {
      return null;
    }
    boolean plain = key instanceof String || key instanceof Number || key instanceof Character;
    return plain || key instanceof File || key instanceof Path ? key.toString() : null;
  }
}
