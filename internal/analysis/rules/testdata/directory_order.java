import static org.junit.jupiter.api.Assertions.*;

import java.io.*;
import java.util.*;
import org.junit.jupiter.api.Test;

class DirectoryOrderTest {
    @Test void indexesFiles() {
        File[] files = Tags.folder().listFiles(); // want
        assertEquals("a", files[0].getName());
    }

    @Test void sortsFirst() {
        File[] files = Tags.folder().listFiles();
        Arrays.sort(files);
        assertEquals("a", files[0].getName());
    }
}
