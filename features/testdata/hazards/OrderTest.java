package hazards;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.*;

import java.io.File;
import java.util.*;
import org.junit.jupiter.api.Test;

class OrderTest {
    @Test void printsAHashMap() {
        Map<String, Integer> counts = new HashMap<>(); // want hash-order
        counts.put("a", 1);
        assertEquals("{a=1, b=2}", counts.toString());
    }

    @Test void printsALinkedMap() {
        Map<String, Integer> counts = new LinkedHashMap<>();
        assertEquals("[a, b]", counts.keySet().toString());
    }

    @Test void comparesSetsAndLooksUp() {
        Set<String> names = new HashSet<>();
        Map<String, Integer> counts = new HashMap<>();
        assertEquals(Set.of("a", "b"), names);
        assertEquals(2, names.size());
        assertEquals(1, counts.get("a"));
    }

    @Test void checksEachEntry() {
        Map<String, Integer> counts = new HashMap<>();
        for (Map.Entry<String, Integer> entry : counts.entrySet()) {
            assertEquals(entry.getKey().length(), entry.getValue());
        }
    }

    @Test void accumulatesInALoop() {
        Set<String> names = new HashSet<>(); // want hash-order
        StringBuilder text = new StringBuilder();
        for (String name : names) {
            text.append(name);
        }
        assertEquals("ab", text.toString());
    }

    @Test void usesOrderOnlyInMessages() {
        Set<String> names = new HashSet<>();
        String reason = String.format("left over, somehow: %s", names);
        assertEquals(0, names.size(), reason);
        assertThat(reason, names.isEmpty());
    }

    @Test void sortsFirst() {
        List<String> names = new ArrayList<>(new HashSet<>(Tags.all()));
        Collections.sort(names); // want sorted
        assertEquals(List.of("a", "b"), names);
    }

    @Test void expectsAnOrder() {
        assertThat(new HashSet<>(Tags.all())).containsExactly("a", "b"); // want hash-order
    }

    @Test void expectsNoOrder() {
        assertThat(new HashSet<>(Tags.all())).containsExactlyInAnyOrder("a", "b"); // want order-ignored
    }

    @Test void indexesFields() {
        assertEquals("id", Tags.class.getDeclaredFields()[0].getName()); // want reflection-order
    }

    @Test void indexesFiles() {
        File[] files = Tags.folder().listFiles(); // want directory-order
        assertEquals("a", files[0].getName());
    }

    @Test void comparesJsonText() {
        assertEquals("{\"a\":1,\"b\":2}", gson.toJson(Tags.all())); // want serialized-text
    }

    @Test void comparesJsonTrees() {
        assertEquals(mapper.readTree("{\"a\":1,\"b\":2}"), mapper.readTree(gson.toJson(Tags.all())));
    }

    @Test void comparesUnknownText() {
        assertEquals("a=1&b=2", Tags.query()); // want literal-object-text
    }
}
