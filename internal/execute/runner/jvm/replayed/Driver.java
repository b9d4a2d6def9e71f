package neuroflake.launcher;

/** Runs tests through one framework. */
interface Driver {
  /** Runs a step, or returns false when the class belongs to another framework. */
  boolean run(Class<?> testClass, Step step);
}
