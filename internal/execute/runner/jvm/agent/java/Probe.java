package java.neuroflake;

import java.lang.ref.WeakReference;

/** An instruction that the agent watches. Rewritten code names it by its number. */
final class Probe {
  /**
   * A probe whose own epoch is this has fired, and need not again. Nothing here is volatile, so
   * that compiled loops can hoist the check. Code learns a number only after it was registered.
   */
  static int currentEpoch = 1;

  private static final int PAGE = 1 << 12;
  private static final Probe[][] PAGES = new Probe[PAGE][];
  private static int count;

  final String className;
  final WeakReference<ClassLoader> loader;
  /** The class and name of the field or method that the instruction uses. */
  final String owner;

  final String member;
  int epoch;
  int firings;
  /** The static field that it uses, once that is known. */
  StaticField field;

  private final String source;
  private final int line;
  private Site site;

  Probe(
      String className,
      String source,
      int line,
      WeakReference<ClassLoader> loader,
      String owner,
      String member) {
    this.className = className;
    this.source = source;
    this.line = line;
    this.loader = loader;
    this.owner = owner;
    this.member = member;
  }

  static synchronized int register(Probe probe) {
    if (count % PAGE == 0) {
      PAGES[count / PAGE] = new Probe[PAGE];
    }
    PAGES[count / PAGE][count % PAGE] = probe;
    return count++;
  }

  static Probe of(int number) {
    return PAGES[number / PAGE][number % PAGE];
  }

  static synchronized int count() {
    return count;
  }

  static synchronized void rearmAll() {
    currentEpoch++;
  }

  Site site() {
    if (site == null) {
      String type = owner.substring(owner.lastIndexOf('/') + 1);
      String what = member.equals("<init>") ? "new " + type + "()" : type + "." + member;
      site = new Site(className, source, line, owner.isEmpty() ? member : what);
    }
    return site;
  }
}
