import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.*;

import java.util.*;
import org.junit.jupiter.api.Test;

class HashOrderTest {
    @Test void printsAHashMap() {
        Map<String, Integer> counts = new HashMap<>(); // want
        counts.put("a", 1);
        counts.put("b", 2);
        assertEquals("{a=1, b=2}", counts.toString());
    }

    @Test void accumulatesInALoop() {
        Set<String> names = new HashSet<>(Tags.all()); // want
        StringBuilder text = new StringBuilder();
        for (String name : names) text.append(name);
        assertEquals("ab", text.toString());
    }

    @Test void expectsAnOrder() {
        assertThat(new HashSet<>(Tags.all())).containsExactly("a", "b"); // want
    }

    @Test void expectsAnOrderOfTheCodeUnderTest() {
        assertEquals(List.of("a", "b"), new Cart().names());
    }

    @Test void printsALinkedMap() {
        Map<String, Integer> counts = new LinkedHashMap<>(Tags.counts());
        assertEquals("[a, b]", counts.keySet().toString());
    }

    @Test void comparesSetsAndLooksUp() {
        Set<String> names = new HashSet<>(Tags.all());
        assertEquals(Set.of("a", "b"), names);
        assertEquals(2, names.size());
        assertEquals(1, new HashMap<>(Tags.counts()).get("a"));
    }

    @Test void checksEachEntry() {
        for (Map.Entry<String, Integer> entry : new HashMap<>(Tags.counts()).entrySet()) {
            assertEquals(entry.getKey().length(), entry.getValue());
        }
    }

    @Test void usesOrderOnlyInMessages() {
        Set<String> names = new HashSet<>();
        String reason = String.format("left over, somehow: %s", names);
        assertEquals(0, names.size(), reason);
        assertThat(reason, names.isEmpty());
    }

    @Test void sortsFirst() {
        List<String> names = new ArrayList<>(new HashSet<>(Tags.all()));
        Collections.sort(names);
        assertEquals(List.of("a", "b"), names);
    }
}
