package hazards;

import static org.junit.jupiter.api.Assertions.*;

import java.nio.file.*;
import java.util.*;
import org.junit.jupiter.api.*;
import org.junit.jupiter.api.io.TempDir;

class StateTest {
    static final List<String> SEEN = new ArrayList<>();
    static final List<String> NAMES = List.of("a");
    static int calls;
    @TempDir Path folder;

    @AfterEach void restore() {
        System.clearProperty("mode");
    }

    @Test void pollutes() {
        SEEN.add("a"); // want static-state polluted-state
    }

    @Test void alsoPollutes() {
        SEEN.add("b"); // want static-state polluted-state
    }

    @Test void isAVictim() {
        assertTrue(SEEN.isEmpty()); // want polluted-state
    }

    @Test void readsAConstant() {
        assertEquals(1, NAMES.size());
    }

    @Test void restoresInFinally() {
        try {
            calls = 1; // want state-restored
        } finally {
            calls = 0;
        }
    }

    @Test void leavesAProperty() {
        System.setProperty("colour", "red"); // want system-state
    }

    @Test void restoresInTeardown() {
        System.setProperty("mode", "fast"); // want state-restored
    }

    @Test void writesToAFixedPath() throws Exception {
        Files.writeString(Paths.get("out.txt"), "a"); // want shared-file
    }

    @Test void writesToATemporaryFolder() throws Exception {
        Files.writeString(folder.resolve("out.txt"), "a");
        Files.writeString(Files.createTempFile("out", ".txt"), "a"); // want temporary-file
    }
}
