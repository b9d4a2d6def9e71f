package java.neuroflake;

/** The parts of the agent that a process can turn on. Only these rewrite any class. */
enum Feature {
  /** Reports exposures, and watches shared state. */
  TRACE,
  ORDER,
  /** Sees reads of the clock. */
  CLOCK,
  /** Sets the clock, and keeps file times and deadlines in step with it. */
  TIME_TRAVEL,
  TASKS,
  WAITS,
  DELAYS,
  SHARING,
  PORTS;

  boolean on;
}
