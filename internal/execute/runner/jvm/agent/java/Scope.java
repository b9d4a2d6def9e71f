package java.neuroflake;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** One run of a test or a class, or the process around them: its condition and what it did. */
final class Scope {
  /** What is reported as a list of sites. The names are those of the report. */
  enum Topic {
    ORDERS,
    CLOCKS,
    ZONES,
    LOCALES,
    TASKS,
    SHARED,
    WAITS,
    PORTS,
    FILES,
    /** Properties and files, which the ledger reports. */
    STATE
  }

  /** A judgement: this many looks at the stack cost a test a few milliseconds. */
  private static final int FREE_LOOKS = 256;

  final Scope parent;
  final Actor actor = Actor.current();
  final Thread thread = actor.thread;
  final Ledger ledger = new Ledger();
  final boolean traced;
  volatile Condition condition;
  volatile boolean test;
  /** Whether the framework is making a test's instance, and has not announced the test yet. */
  boolean unannounced;

  volatile boolean ended;
  volatile boolean startedTasks;
  /** Tasks that have been handed over, and have not started yet. */
  final WeakIdentityMap<Tasks.Task> waitingTasks = new WeakIdentityMap<>();

  /** The latest time that the scope's own thread has read from a clock that was set. */
  long latestRead;

  int clockReads;
  int filesTicked;
  long delay;
  long shuffledElements;

  private final Map<Topic, Map<String, Report.Event>> events = new HashMap<>();
  private final Map<Long, int[]> counts = new HashMap<>();
  private final long[] looks = new long[Topic.values().length];

  Scope(Scope parent, Condition condition, boolean test) {
    this.parent = parent;
    this.condition = condition;
    this.test = test;
    traced = parent != null && Feature.TRACE.on;
    startedTasks = parent != null && parent.startedTasks;
  }

  /** Says whether to find the site of an event. Of a flood, an ever smaller share is looked at. */
  boolean samples(Topic topic) {
    if (!traced) {
      return false;
    }
    long count = looks[topic.ordinal()]++;
    // Chance picks them, since a fixed stride could step over one site of a loop for ever.
    return count < FREE_LOOKS || (Dice.mix(count, 0) >>> 1) % (count / FREE_LOOKS + 1) == 0;
  }

  /** Keeps the first event of each site. */
  void record(Topic topic, Site site) {
    if (traced && site != null) {
      record(topic, site.key, new Report.Event(site));
    }
  }

  synchronized void record(Topic topic, String key, Report.Event event) {
    Map<String, Report.Event> known = events.get(topic);
    if (known == null) {
      known = new LinkedHashMap<>();
      events.put(topic, known);
    }
    known.putIfAbsent(key, event);
  }

  synchronized void forget(Topic topic, String key) {
    if (events.containsKey(topic)) {
      events.get(topic).remove(key);
    }
  }

  /** Returns dice that depend on the seed, the place, and how often this scope has been there. */
  synchronized Dice dice(long seed, Site site, int route) {
    long place = Dice.mix(site.key.hashCode(), route);
    int[] count = counts.get(place);
    if (count == null) {
      count = new int[1];
      counts.put(place, count);
    }
    return new Dice(Dice.mix(Dice.mix(seed, place), count[0]++));
  }

  synchronized void describe(Report report) {
    for (Topic topic : Topic.values()) {
      if (events.containsKey(topic)) {
        report.list(topic.name(), events.get(topic).values());
      }
    }
  }
}
