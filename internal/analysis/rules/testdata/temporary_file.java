import java.nio.file.*;
import org.junit.jupiter.api.Test;

class TemporaryFileTest {
    @Test void makesOne() throws Exception {
        Files.writeString(Files.createTempFile("out", ".txt"), "a"); // want
    }

    @Test void onlyNamesOne() throws Exception {
        Files.writeString(Paths.get("temp.txt"), "a");
    }
}
