import static org.junit.jupiter.api.Assertions.*;

import java.util.concurrent.*;
import org.junit.jupiter.api.Test;

class GenerousLimitTest {
    @Test void waitsHalfAMinute() throws Exception {
        assertTrue(new Mailer().done().await(30, TimeUnit.SECONDS)); // want
    }

    @Test void waitsThirtyMilliseconds() throws Exception {
        assertTrue(new Mailer().done().await(30, TimeUnit.MILLISECONDS));
    }
}
