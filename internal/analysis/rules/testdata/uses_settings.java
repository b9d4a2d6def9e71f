import java.util.*;
import org.junit.jupiter.api.Test;

class UsesSettingsTest {
    @Test void readsAProperty() {
        System.getProperty("mode"); // want
    }

    @Test void readsItsOwnProperties() {
        new Properties().getProperty("mode");
    }
}
