import static org.junit.jupiter.api.Assertions.*;

import org.junit.jupiter.api.Test;

class FileTimestampTest {
    @Test void comparesTimestamps() {
        assertTrue(Invoice.save().lastModified() > Invoice.savedAt()); // want
    }

    @Test void comparesSizes() {
        assertTrue(Invoice.save().length() > 0);
    }
}
