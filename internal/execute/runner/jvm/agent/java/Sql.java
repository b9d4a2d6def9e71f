package java.neuroflake;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Hooks before the calls of JDBC. No query is made of a database: a table counts as changed once a
 * statement that changes it has been sent, and has not been rolled back.
 */
public final class Sql {
  /** A judgement: a statement names its tables early, and the rest may be megabytes of values. */
  private static final int MOST_CHARACTERS = 2000;

  private static final String NAME = "\\s+(?:[\\w\"`]+\\.)?[\"`\\[]?([\\w$]+)";
  private static final Pattern REPLACES =
      compile(
          "\\b(?:(?:drop|create)(?:\\s+\\w+)?\\s+table(?:\\s+if(?:\\s+not)?\\s+exists)?"
              + "|truncate(?:\\s+table)?)");
  private static final Pattern ALTERS = compile("\\balter\\s+table");
  private static final Pattern CHANGES =
      compile("(?:\\b(?:insert|merge|replace)\\s+into|\\bdelete\\s+from|(?:^|;)\\s*update)");
  private static final Pattern READS = compile("\\b(?:from|join)");

  private static final Map<String, TableState> TABLES = new ConcurrentHashMap<>();
  /** One entry for each change since a transaction last began or ended, on any connection. */
  private static final List<TableState> UNCOMMITTED = new ArrayList<>();

  private static final class TableState extends Cell {
    volatile int changes;

    TableState(String name) {
      super("table " + name);
    }

    @Override
    Object value() {
      return changes;
    }
  }

  private Sql() {}

  private static Pattern compile(String keywords) {
    return Pattern.compile(keywords + NAME, Pattern.CASE_INSENSITIVE);
  }

  /** Precedes a call that prepares or executes a statement. */
  public static void statement(Object sql) {
    Scope scope = Session.scope;
    try (Actor actor = scope.traced && sql != null ? Actor.enter() : null) {
      Site site = actor == null ? null : Callers.find(actor, Callers.Purpose.STATE, "SQL");
      if (site == null) {
        return;
      }
      String text = (String) sql;
      text = text.substring(0, Math.min(text.length(), MOST_CHARACTERS));
      for (TableState table : named(REPLACES, text)) {
        change(scope, table, site, true);
      }
      for (TableState table : named(ALTERS, text)) {
        change(scope, table, site, false);
      }
      for (TableState table : named(CHANGES, text)) {
        change(scope, table, site, false);
        synchronized (UNCOMMITTED) {
          UNCOMMITTED.add(table);
        }
      }
      for (TableState table : named(READS, text)) {
        scope.ledger.read(table.name, site);
      }
    }
  }

  /** Precedes a commit, and the start of a transaction. */
  public static void keep() {
    synchronized (UNCOMMITTED) {
      UNCOMMITTED.clear();
    }
  }

  /** Precedes the rollback of a whole transaction. */
  public static void undo() {
    synchronized (UNCOMMITTED) {
      for (TableState table : UNCOMMITTED) {
        table.changes--;
      }
      UNCOMMITTED.clear();
    }
  }

  private static void change(Scope scope, TableState table, Site site, boolean replaces) {
    if (!replaces) {
      scope.ledger.read(table.name, site);
    }
    scope.ledger.watch(table, site, replaces);
    synchronized (UNCOMMITTED) {
      table.changes++;
    }
  }

  private static List<TableState> named(Pattern pattern, String text) {
    List<TableState> tables = new ArrayList<>();
    for (Matcher match = pattern.matcher(text); match.find(); ) {
      String name = match.group(1).toLowerCase(Locale.ROOT);
      TABLES.putIfAbsent(name, new TableState(name));
      tables.add(TABLES.get(name));
    }
    return tables;
  }
}
