import java.io.*;
import java.nio.file.*;
import org.junit.jupiter.api.Test;

class UsesFilesTest {
    @Test void readsAFile() throws Exception {
        Files.readString(Tags.path()); // want
    }

    @Test void readsText() throws Exception {
        new StringReader("a").read();
    }
}
