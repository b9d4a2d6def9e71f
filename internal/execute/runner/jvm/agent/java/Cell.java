package java.neuroflake;

/** State that outlives a test. */
abstract class Cell {
  /** The same in every process. */
  final String name;

  /** How many scopes in a row have used it and left it as it was. */
  int timesUnchanged;

  Cell(String name) {
    this.name = name;
  }

  abstract Object value();

  /** Says whether any change to it is housekeeping, which a test is unlikely to notice. */
  boolean isHousekeeping() {
    return false;
  }

  /** Says whether it is a library's own business. */
  boolean isInLibrary() {
    return false;
  }

  /** Says whether it could be a cache. */
  boolean canFill() {
    return false;
  }
}
