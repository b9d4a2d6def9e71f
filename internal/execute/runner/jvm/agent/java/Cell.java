package java.neuroflake;

/** State that outlives a test. */
abstract class Cell {
  /** The same in every process. */
  final String name;

  Cell(String name) {
    this.name = name;
  }

  abstract Object value();

  /** Says whether it could be a cache. */
  boolean canFill() {
    return false;
  }
}
