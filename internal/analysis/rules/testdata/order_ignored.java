import static org.assertj.core.api.Assertions.assertThat;

import java.util.*;
import org.junit.jupiter.api.Test;

class OrderIgnoredTest {
    @Test void expectsNoOrder() {
        assertThat(new HashSet<>(Tags.all())).containsExactlyInAnyOrder("a", "b"); // want
    }

    @Test void expectsAnOrder() {
        assertThat(new HashSet<>(Tags.all())).containsExactly("a", "b");
    }

    @Test void checksOnlyPresence() {
        assertThat(Tags.all()).isNotNull();
    }
}
