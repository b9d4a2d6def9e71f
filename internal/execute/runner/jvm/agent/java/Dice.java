package java.neuroflake;

/** SplitMix64, which gives the same numbers on every JDK and needs no class that tests can mock. */
final class Dice {
  private long state;

  Dice(long seed) {
    state = seed;
  }

  static long mix(long first, long second) {
    long bits = first * 0x9e3779b97f4a7c15L + second + 0x632be59bd9b4e019L;
    bits = (bits ^ bits >>> 30) * 0xbf58476d1ce4e5b9L;
    bits = (bits ^ bits >>> 27) * 0x94d049bb133111ebL;
    return bits ^ bits >>> 31;
  }

  long below(long bound) {
    return (mix(state++, 0) >>> 1) % bound;
  }
}
