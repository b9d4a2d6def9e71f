import java.util.*;
import org.junit.jupiter.api.Test;

class SortedTest {
    @Test void sortsAHashSet() {
        List<String> names = new ArrayList<>(new HashSet<>(Tags.all()));
        Collections.sort(names); // want
    }

    @Test void reversesAList() {
        Collections.reverse(Arrays.asList("b", "a"));
    }
}
