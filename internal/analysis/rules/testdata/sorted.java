import java.util.*;
import org.junit.jupiter.api.Test;

class SortedTest {
    @Test void sortsAHashSet() {
        List<String> names = new ArrayList<>(new HashSet<>(Tags.all()));
        Collections.sort(names); // want
    }

    @Test void sortsAList() {
        Collections.sort(Arrays.asList("b", "a"));
    }
}
