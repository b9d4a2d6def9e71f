package java.neuroflake;

import java.util.Arrays;

/**
 * A value and what it reaches, as hashes of facts such as "this path leads to 5". A null or a
 * missing key gives no fact, so filling a cache only adds facts.
 */
final class Fingerprint {
  /** Judgements: the objects to visit, and to visit once that has taken too much of the run. */
  private static final int DEEP = 2000;

  private static final int SHALLOW = 100;
  private static final long FREE_NANOS = 300_000_000;
  private static final int SHARE_OF_RUN = 8;
  private static final int QUIET_TESTS = 20;

  private static final long STARTED = System.nanoTime();
  private static long spentNanos;

  /** Whether nothing that it reaches can change. */
  final boolean immutable;

  private final int limit;
  private final long[] facts;
  private final long entries;
  private final boolean cut;

  private Fingerprint(Object value, int limit) {
    this.limit = limit;
    GraphWalk walk = new GraphWalk(limit);
    facts = walk.factsOf(value);
    entries = walk.entries;
    cut = walk.cut;
    immutable = value != null && !walk.mutable && !cut;
  }

  /** Takes a fingerprint that can be compared with an earlier one, if there is one. */
  static Fingerprint of(Cell cell, Fingerprint earlier) {
    long start = System.nanoTime();
    boolean affordable = spentNanos < FREE_NANOS + (start - STARTED) / SHARE_OF_RUN;
    Object value;
    try {
      value = cell.value();
    } catch (LinkageError | RuntimeException e) {
      // Its class failed to initialise, or a security manager objects.
      value = null;
    }
    // An array or an enum that has stood still through many tests is all but surely a table.
    boolean table = value instanceof Enum || value != null && value.getClass().isArray();
    boolean deep = affordable && !(table && cell.timesUnchanged > QUIET_TESTS);
    int limit = earlier != null ? earlier.limit : deep ? DEEP : SHALLOW;
    Fingerprint taken = new Fingerprint(value, limit);
    spentNanos += System.nanoTime() - start;
    return taken;
  }

  static Fingerprint ofValue(Object value) {
    return new Fingerprint(value, SHALLOW);
  }

  boolean sameAs(Fingerprint other) {
    return entries == other.entries
        && (Arrays.equals(facts, other.facts) || Arrays.equals(sorted(), other.sorted()));
  }

  /** Says whether this keeps all that an earlier one had. */
  boolean adds(Fingerprint earlier) {
    if (cut && earlier.cut && entries > earlier.entries) {
      // New entries push old facts past the limit.
      return true;
    }
    long[] known = sorted();
    for (long fact : earlier.facts) {
      if (Arrays.binarySearch(known, fact) < 0) {
        return false;
      }
    }
    return true;
  }

  private long[] sorted() {
    long[] copy = facts.clone();
    Arrays.sort(copy);
    return copy;
  }
}
