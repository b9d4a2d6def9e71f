import java.util.concurrent.*;
import org.junit.jupiter.api.Test;

class UsesWaitsTest {
    @Test void waits() throws Exception {
        new CountDownLatch(1).await(); // want
    }

    @Test void joinsText() {
        String.join(",", Tags.all());
    }
}
