package java.neuroflake;

import java.lang.reflect.Field;
import java.util.HashSet;
import java.util.TreeSet;

/** Remembers where, and on which thread, the project made its collections. */
public final class Origins {
  /** A judgement: a loop that makes more than this in one test would pay too much for it. */
  private static final int MOST_FROM_ONE_SITE = 256;

  private static final WeakIdentityMap<Origin> ORIGINS = new WeakIdentityMap<>();
  private static final Field OF_HASH_SET = Internals.field(HashSet.class, "map");
  private static final Field OF_TREE_SET = Internals.field(TreeSet.class, "m");

  /** The birth of one collection. */
  static final class Origin {
    final Probe probe;
    final Actor actor;

    Origin(Probe probe, Actor actor) {
      this.probe = probe;
      this.actor = actor;
    }
  }

  private Origins() {}

  /** Follows a constructor or a factory. */
  public static void made(Object collection, int number) {
    Probe probe = Probe.of(number);
    if (probe.epoch != Probe.currentEpoch) {
      probe.epoch = Probe.currentEpoch;
      probe.firings = 0;
    }
    if (collection == null || probe.firings >= MOST_FROM_ONE_SITE) {
      return;
    }
    probe.firings++;
    try (Actor actor = Actor.enter()) {
      Object table = actor == null ? null : tableOf(collection);
      if (table != null) {
        ORIGINS.add(table, new Origin(probe, actor));
      }
    }
  }

  private static Object tableOf(Object collection) {
    if (collection instanceof HashSet) {
      return Internals.get(OF_HASH_SET, collection);
    } else if (collection instanceof TreeSet) {
      return Internals.get(OF_TREE_SET, collection);
    }
    return Table.behind(collection);
  }

  static Origin of(Object table) {
    return ORIGINS.get(table);
  }
}
