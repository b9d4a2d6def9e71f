package java.neuroflake;

/** A line of source, and what happened there. */
final class Site {
  final String className;
  final String source;
  final int line;
  final String key;
  final String what;
  /** Where the data was made, if that is known. */
  Site origin;

  Site(String className, String source, int line, String what) {
    this.className = className;
    this.source = source;
    this.line = Math.max(line, 0);
    this.what = what;
    // Kotlin names classes after test methods, whose names may be sentences.
    char[] name = className.toCharArray();
    for (int i = 0; i < name.length; i++) {
      if (name[i] <= ' ' || name[i] == ',' || name[i] > '~' && Character.isSpaceChar(name[i])) {
        name[i] = '_';
      }
    }
    key = new String(name) + ":" + this.line;
  }

  Site doing(String what) {
    return new Site(className, source, line, what);
  }
}
