import java.io.*;
import java.nio.file.*;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SharedFileTest {
    @TempDir Path folder;

    @Test void writesToAFixedPath() throws Exception {
        Path out = Paths.get("out.txt"); // root
        Files.writeString(out, "a"); // want
    }

    @Test void deletesAFixedPath() {
        new File("out.txt").delete(); // want
    }

    @Test void writesToATemporaryFolder() throws Exception {
        Files.writeString(folder.resolve("out.txt"), "a");
    }

    @Test void onlyReads() throws Exception {
        Files.readString(Paths.get("in.txt"));
    }
}
