import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class StateRestoredTest {
    static int calls;

    @AfterEach void restore() {
        System.clearProperty("mode");
    }

    @Test void restoresInFinally() {
        try {
            calls = 1; // want
        } finally {
            calls = 0;
        }
    }

    @Test void restoresInTeardown() {
        System.setProperty("mode", "fast"); // want
    }

    @Test void leavesAnotherProperty() {
        System.setProperty("colour", "red");
    }
}
