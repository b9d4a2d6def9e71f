import java.util.*;
import org.junit.jupiter.api.Test;

class UsesRandomTest {
    @Test void draws() {
        Tags.shuffleWith(new Random()); // want
    }

    @Test void drawsWithASeed() {
        Tags.shuffleWith(new Random(1));
    }
}
