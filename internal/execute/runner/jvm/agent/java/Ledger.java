package java.neuroflake;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** What state one scope read, and what it left changed. */
final class Ledger {
  /** A judgement: enough for any test that is about shared state, and a bound for the rest. */
  private static final int MOST_ENTRIES = 2000;

  private final Map<String, Site> reads = new LinkedHashMap<>();
  private final Map<String, Watch> watches = new LinkedHashMap<>();

  /** The properties when the scope got hold of them all, and where it did. */
  private Properties exposed;

  private Site exposedAt;

  private static final class Watch {
    final Cell cell;
    final Fingerprint original;
    /** The state when this scope took it up again, or null while an inner scope has it. */
    Fingerprint since;

    boolean changed;
    boolean assigned;
    Site site;

    Watch(Cell cell, Fingerprint original) {
      this.cell = cell;
      this.original = original;
    }
  }

  /** Notes a read, unless the scope has set the state itself. */
  synchronized void read(String name, Site site) {
    Watch watch = watches.get(name);
    if ((watch == null || !watch.assigned) && reads.size() < MOST_ENTRIES) {
      reads.putIfAbsent(name, site);
    }
  }

  synchronized boolean isWatching(Cell cell) {
    Watch watch = watches.get(cell.name);
    return watch != null && watch.since != null;
  }

  /** Takes a fingerprint before the scope can change a cell. Returns it, unless one was taken. */
  Fingerprint watch(Cell cell, Site site, boolean assigns) {
    // A fingerprint may load classes, and so is taken outside the lock.
    Fingerprint now = isWatching(cell) ? null : Fingerprint.of(cell, original(cell));
    synchronized (this) {
      Watch watch = watches.get(cell.name);
      if (watch == null) {
        if (now == null || watches.size() >= MOST_ENTRIES) {
          return now;
        }
        watch = new Watch(cell, now);
        watches.put(cell.name, watch);
      }
      if (watch.since == null) {
        watch.since = now;
      }
      if (assigns || !watch.assigned) {
        watch.site = site;
      }
      watch.assigned |= assigns;
    }
    return now;
  }

  private synchronized Fingerprint original(Cell cell) {
    Watch watch = watches.get(cell.name);
    return watch == null ? null : watch.original;
  }

  /** Forgets the fields of a class whose initialiser has ended, and says whether there were any. */
  synchronized boolean forgetFieldsOf(String className) {
    boolean found = false;
    for (Iterator<Watch> all = watches.values().iterator(); all.hasNext(); ) {
      Cell cell = all.next().cell;
      if (cell instanceof StaticField && ((StaticField) cell).className.equals(className)) {
        all.remove();
        reads.remove(cell.name);
        found = true;
      }
    }
    return found;
  }

  synchronized void forget(Cell cell) {
    watches.remove(cell.name);
    reads.remove(cell.name);
  }

  synchronized void expose(Properties properties, Site site) {
    if (exposed == null) {
      exposed = properties;
      exposedAt = site;
    }
  }

  /** Notes what has changed so far, so that an inner scope's work is not taken for this one's. */
  void settle() {
    watchExposedProperties();
    for (Watch watch : all()) {
      if (watch.since != null) {
        watch.changed |= !Fingerprint.of(watch.cell, watch.original).sameAs(watch.since);
        watch.since = null;
      }
    }
  }

  private synchronized void watchExposedProperties() {
    if (exposed == null) {
      return;
    }
    Properties now = Globals.copyOfProperties();
    List<String> keys = new ArrayList<>(now.stringPropertyNames());
    keys.addAll(exposed.stringPropertyNames());
    for (String key : keys) {
      Cell cell = Globals.property(key);
      String before = exposed.getProperty(key);
      boolean same = before != null && before.equals(now.getProperty(key));
      // The JDK itself notes the zone here when it first needs it.
      if (!same && !watches.containsKey(cell.name) && !key.equals("user.timezone")) {
        Watch watch = new Watch(cell, Fingerprint.ofValue(before));
        watch.since = watch.original;
        watch.site = exposedAt;
        watches.put(cell.name, watch);
      }
    }
    exposed = null;
  }

  private synchronized List<Watch> all() {
    return new ArrayList<>(watches.values());
  }

  void describe(Report report) {
    watchExposedProperties();
    List<Report.Event> written = new ArrayList<>();
    for (Watch watch : all()) {
      if (watch.since == null && !watch.changed) {
        continue;
      }
      Fingerprint now = Fingerprint.of(watch.cell, watch.original);
      boolean changed = (watch.changed || !now.sameAs(watch.since)) && !now.sameAs(watch.original);
      Cell cell = watch.cell;
      cell.timesUnchanged = changed ? 0 : cell.timesUnchanged + 1;
      if (changed) {
        Report.Event event = new Report.Event(watch.site).with("name", cell.name);
        boolean fills = cell.isHousekeeping() || cell.canFill() && now.adds(watch.original);
        event.with("library", cell.isInLibrary());
        written.add(event.with("filled", fills && wasRead(watch)));
      }
    }
    report.list("writes", written);
    List<Report.Event> used = new ArrayList<>();
    synchronized (this) {
      for (Map.Entry<String, Site> read : reads.entrySet()) {
        used.add(new Report.Event(read.getValue()).with("name", read.getKey()));
      }
    }
    report.list("reads", used);
  }

  /** A cache looks before it stores. A setter does not. */
  private synchronized boolean wasRead(Watch watch) {
    return reads.containsKey(watch.cell.name);
  }
}
