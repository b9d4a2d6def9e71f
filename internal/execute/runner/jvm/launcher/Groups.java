package neuroflake.launcher;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Chooses JUnit 4 categories and TestNG groups by Surefire's expressions, like "A, B AND !C". */
final class Groups {
  private static final Pattern TOKEN = Pattern.compile("&&?|\\|\\|?|[,!()]|[^\\s&|,!()]+");

  private final List<String> included;
  private final List<String> excluded;

  Groups(Plan plan) {
    included = tokens(plan.all("group"));
    excluded = tokens(plan.all("excludedGroup"));
  }

  boolean isEmpty() {
    return included.isEmpty() && excluded.isEmpty();
  }

  /** Takes a function that says whether the test is in the group of a name. */
  boolean selects(Predicate<String> isIn) {
    return (included.isEmpty() || new Evaluation(included, isIn).any())
        && (excluded.isEmpty() || !new Evaluation(excluded, isIn).any());
  }

  private static List<String> tokens(List<String> expressions) {
    List<String> tokens = new ArrayList<>();
    for (Matcher token = TOKEN.matcher(String.join(",", expressions)); token.find(); ) {
      tokens.add(token.group());
    }
    return tokens;
  }

  private static final class Evaluation {
    private final List<String> tokens;
    private final Predicate<String> isIn;
    private int next;

    Evaluation(List<String> tokens, Predicate<String> isIn) {
      this.tokens = tokens;
      this.isIn = isIn;
    }

    boolean any() {
      boolean result = all();
      while (skip(",", "|", "||", "OR")) {
        result |= all();
      }
      return result;
    }

    private boolean all() {
      boolean result = one();
      while (skip("&", "&&", "AND")) {
        result &= one();
      }
      return result;
    }

    private boolean one() {
      if (skip("!", "NOT")) {
        return !one();
      }
      if (skip("(")) {
        boolean result = any();
        skip(")");
        return result;
      }
      return next < tokens.size() && isIn.test(tokens.get(next++).replaceAll("\\.class$", ""));
    }

    private boolean skip(String... operators) {
      for (String operator : operators) {
        if (next < tokens.size() && tokens.get(next).equalsIgnoreCase(operator)) {
          next++;
          return true;
        }
      }
      return false;
    }
  }
}
