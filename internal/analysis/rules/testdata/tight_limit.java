import static org.junit.jupiter.api.Assertions.*;

import java.util.concurrent.*;
import org.junit.jupiter.api.Test;

class TightLimitTest {
    private final Mailer mailer = new Mailer();

    @Test void waitsBriefly() throws Exception {
        assertTrue(mailer.done().await(50, TimeUnit.MILLISECONDS)); // want
    }

    @Test void waitsLong() throws Exception {
        assertTrue(mailer.done().await(50, TimeUnit.SECONDS));
    }

    @Test void checksThatNothingHappens() throws Exception {
        assertFalse(mailer.done().await(50, TimeUnit.MILLISECONDS));
    }
}
