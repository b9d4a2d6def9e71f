import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.*;

import java.util.*;
import org.junit.jupiter.api.Test;

class AssumedOrderTest {
    @Test void expectsAnOrder() {
        assertThat(Tags.all()).containsExactly("a", "b"); // want
    }

    @Test void picksTheSecond() {
        assertEquals("b", Tags.all().get(1)); // want
    }

    @Test void acceptsAnyOrder() {
        assertThat(Tags.all()).containsExactlyInAnyOrder("a", "b");
    }

    @Test void sortsFirst() {
        List<String> tags = Tags.all();
        Collections.sort(tags);
        assertEquals(List.of("a", "b"), tags);
    }
}
