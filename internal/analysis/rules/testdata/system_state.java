import java.util.*;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SystemStateTest {
    @AfterEach void restore() {
        System.clearProperty("mode");
    }

    @Test void leavesAProperty() {
        System.setProperty("colour", "red"); // want
    }

    @Test void leavesALocale() {
        Locale.setDefault(Locale.FRANCE); // want
    }

    @Test void restoresInTeardown() {
        System.setProperty("mode", "fast");
    }
}
