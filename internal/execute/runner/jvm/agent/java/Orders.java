package java.neuroflake;

import java.nio.file.DirectoryStream;
import java.util.Iterator;
import java.util.Map;
import java.util.Spliterator;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** Hooks wherever the JDK hands out elements in an order that its specification leaves open. */
public final class Orders {
  /**
   * A judgement: about a second's work. Each pass copies its table, so a loop that takes one
   * element at a time would otherwise turn quadratic, and look like a hang.
   */
  private static final long MOST_SHUFFLED_IN_A_TEST = 20_000_000;

  private static final ClassValue<Boolean> HAS_OWN_ORDER =
      new ClassValue<Boolean>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return Internals.overrides(type, "entrySet", "iterator");
        }
      };

  private Orders() {}

  /** Takes an iterator or enumeration of a table's keys, values or entries. */
  public static Object iterator(Object iterator, Object table, int part, String what) {
    try (Actor actor = enterFor(table)) {
      Permutation permutation = actor == null ? null : chooseFor(actor, table, what);
      if (permutation == null) {
        return iterator;
      }
      return new Shuffled((Iterator<?>) iterator, Table.behind(table), part, permutation);
    }
  }

  /** Takes a spliterator of a table's view. */
  public static Object spliterator(Object own, Object view, Object table, int part, String what) {
    Permutation permutation = chooseForView(view, table, what);
    if (permutation == null) {
      return own;
    }
    int characteristics = ((Spliterator<?>) own).characteristics();
    return new ShuffledSpliterator(view, table, part, permutation, characteristics);
  }

  /** Takes an array that starts with the elements of a table's view. */
  public static Object array(Object array, Object view, Object table, int part, String what) {
    Shuffled elements = pass(view, table, part, what);
    Object[] slots = (Object[]) array;
    for (int i = 0; elements != null && elements.hasNext() && i < slots.length; i++) {
      slots[i] = elements.nextElement();
    }
    return array;
  }

  /** Does the work of a collection's forEach, and says so, if its order is to change. */
  @SuppressWarnings("unchecked")
  public static boolean forEach(Object view, Object table, int part, Object action, String what) {
    Shuffled elements = action == null ? null : pass(view, table, part, what);
    if (elements == null) {
      return false;
    }
    while (elements.hasNext()) {
      ((Consumer<Object>) action).accept(elements.next());
    }
    elements.checkUnchanged();
    return true;
  }

  /** Does the work of a map's forEach, and says so, if its order is to change. */
  @SuppressWarnings("unchecked")
  public static boolean forEachEntry(Object map, Object action, String what) {
    Shuffled entries = action == null ? null : pass(map, map, Shuffled.ENTRIES, what);
    if (entries == null) {
      return false;
    }
    while (entries.hasNext()) {
      Map.Entry<?, ?> entry = (Map.Entry<?, ?>) entries.next();
      ((BiConsumer<Object, Object>) action).accept(entry.getKey(), entry.getValue());
    }
    entries.checkUnchanged();
    return true;
  }

  /** Does the work of a map's replaceAll, and says so, if its order is to change. */
  @SuppressWarnings("unchecked")
  public static boolean replaceAll(Object map, Object function, String what) {
    Shuffled entries = function == null ? null : pass(map, map, Shuffled.ENTRIES, what);
    if (entries == null) {
      return false;
    }
    BiFunction<Object, Object, Object> replace = (BiFunction<Object, Object, Object>) function;
    while (entries.hasNext()) {
      Map.Entry<Object, Object> entry = (Map.Entry<Object, Object>) entries.next();
      entry.setValue(replace.apply(entry.getKey(), entry.getValue()));
    }
    entries.checkUnchanged();
    return true;
  }

  /** Returns a concurrent map's toString if its order is to change, and else null. */
  public static Object describe(Object map, String what) {
    Shuffled entries = pass(map, map, Shuffled.ENTRIES, what);
    if (entries == null) {
      return null;
    }
    StringBuilder text = new StringBuilder("{");
    while (entries.hasNext()) {
      Map.Entry<?, ?> entry = (Map.Entry<?, ?>) entries.next();
      text.append(entry.getKey() == map ? "(this Map)" : entry.getKey()).append('=');
      text.append(entry.getValue() == map ? "(this Map)" : entry.getValue());
      text.append(entries.hasNext() ? ", " : "");
    }
    return text.append('}').toString();
  }

  private static Shuffled pass(Object view, Object table, int part, String what) {
    Permutation permutation = chooseForView(view, table, what);
    return permutation == null ? null : Shuffled.over(view, table, part, permutation);
  }

  private static Permutation chooseForView(Object view, Object table, String what) {
    try (Actor actor = enterFor(table)) {
      Permutation permutation = actor == null ? null : chooseFor(actor, table, what);
      return permutation == null || HAS_OWN_ORDER.get(view.getClass()) ? null : permutation;
    }
  }

  /** Takes a fresh array of members, annotations, files or locales. */
  public static Object listing(Object array, String what) {
    Object[] elements = (Object[]) array;
    if (elements == null || elements.length < 2 || !isWanted()) {
      return array;
    }
    try (Actor actor = Actor.enter()) {
      Permutation permutation = actor == null ? null : choose(actor, null, elements.length, what);
      if (permutation == null) {
        return array;
      }
      Object[] shuffled = elements.clone();
      permutation.apply(shuffled);
      return shuffled;
    }
  }

  /** Takes a fresh array of listings, whose own order is specified. */
  public static Object listings(Object array, String what) {
    Object[] lists = (Object[]) array;
    for (int i = 0; i < lists.length; i++) {
      lists[i] = listing(lists[i], what);
    }
    return lists;
  }

  /** Takes an open directory. */
  public static Object directory(Object stream, String what) {
    try (Actor actor = isWanted() ? Actor.enter() : null) {
      // Other file systems have their own order, or pass the call on to the default one.
      if (actor == null || !stream.getClass().getName().startsWith("sun.nio.fs.")) {
        return stream;
      }
      Site site = visit(actor, Session.scope, null, what);
      return site == null
          ? stream
          : new ShuffledDirectory((DirectoryStream<?>) stream, site, actor.route);
    }
  }

  private static boolean isWanted() {
    Scope scope = Session.scope;
    return scope.traced || scope.condition.hashSeed != 0;
  }

  private static Actor enterFor(Object table) {
    return isWanted() && Table.of(table) != null ? Actor.enter() : null;
  }

  private static Permutation chooseFor(Actor actor, Object view, String what) {
    Object table = Table.behind(view);
    long size = Table.of(table).size(table);
    return size < 2 ? null : choose(actor, table, size, what);
  }

  private static Permutation choose(Actor actor, Object table, long size, String what) {
    Scope scope = Session.scope;
    Site site = visit(actor, scope, table, what);
    if (site == null) {
      return null;
    }
    // A look at the stack costs about as much as copying this many elements.
    scope.shuffledElements += size + 100;
    long seed = scope.condition.hashSeed;
    return new Permutation(seed, scope.dice(seed, site, actor.route));
  }

  /** Records a pass, and returns its site if its order is to change. */
  private static Site visit(Actor actor, Scope scope, Object table, String what) {
    boolean seeded =
        scope.condition.hashSeed != 0 && scope.shuffledElements < MOST_SHUFFLED_IN_A_TEST;
    if (!seeded && !scope.samples(Scope.Topic.ORDERS)) {
      return null;
    }
    Site site = Callers.find(actor, Callers.Purpose.ORDER, what);
    if (site != null && scope.traced) {
      Origins.Origin origin = table == null ? null : Origins.of(table);
      site.origin = origin == null ? null : origin.probe.site();
      // One line may go through tables from several places, and a repair needs them all.
      String key = origin == null ? site.key : site.key + " " + site.origin.key;
      scope.record(Scope.Topic.ORDERS, key, new Report.Event(site));
    }
    return seeded && scope.condition.covers(site) ? site : null;
  }
}
