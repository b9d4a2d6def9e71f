import static org.junit.jupiter.api.Assertions.*;

import java.lang.ref.*;
import org.junit.jupiter.api.Test;

class GarbageCollectionTest {
    private final Mailer mailer = new Mailer();

    @Test void collectsThenAsserts() {
        System.gc(); // want
        assertEquals(0, mailer.cached());
    }

    @Test void assertsFirst() {
        assertEquals(0, mailer.cached());
        System.gc();
    }

    @Test void holdsAWeakReference() throws Exception {
        assertNotNull(new WeakReference<>(mailer).get());
    }
}
