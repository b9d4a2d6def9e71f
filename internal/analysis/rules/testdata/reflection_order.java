import static org.junit.jupiter.api.Assertions.*;

import org.junit.jupiter.api.Test;

class ReflectionOrderTest {
    @Test void indexesFields() {
        assertEquals("id", Tags.class.getDeclaredFields()[0].getName()); // want
    }

    @Test void looksUpByName() throws Exception {
        assertEquals("id", Tags.class.getDeclaredField("id").getName());
    }

    @Test void onlyChecksPresence() {
        assertNotNull(Tags.class.getDeclaredFields());
    }
}
