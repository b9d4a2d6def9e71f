package neuroflake.launcher;

import java.util.List;
import java.util.Map;

/** Runs tests through one framework. */
interface Driver {
  /** Says whether a class that another driver has come across is of this one's framework. */
  default boolean claims(Class<?> testClass) {
    return false;
  }

  /** Returns the tests that the build would run for some of its classes, and runs none. */
  Map<String, List<TestName>> list(List<Class<?>> classes);

  /** Runs the build's whole suite. */
  void runAll();

  /** Runs the first of the steps, and any that can follow in the same call. Returns how many. */
  int run(List<Step> steps);

  /** Tells the build's own listeners that no more tests follow. */
  default void finish() {}
}
