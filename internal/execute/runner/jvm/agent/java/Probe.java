package java.neuroflake;

import java.lang.ref.WeakReference;
import java.util.Arrays;

/** An instruction that the agent watches. Rewritten code names it by its number. */
final class Probe {
  /** A probe whose own epoch is this has fired, and need not again. */
  static volatile int currentEpoch = 1;

  private static volatile Probe[] all = new Probe[1024];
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
    Probe[] probes = count < all.length ? all : Arrays.copyOf(all, count * 2);
    probes[count] = probe;
    all = probes;
    return count++;
  }

  static Probe of(int number) {
    return all[number];
  }

  static int capacity() {
    return all.length;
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
