import static org.junit.jupiter.api.Assertions.*;

import java.net.*;
import org.junit.jupiter.api.Test;

class RealNetworkTest {
    @Test void reachesOut() throws Exception {
        URL page = new URL("https://example.org/a"); // root
        page.openConnection(); // want
    }

    @Test void staysLocal() throws Exception {
        new URL("http://localhost/a").openConnection();
    }

    @Test void onlyParses() throws Exception {
        assertEquals("example.org", new URL("https://example.org/a").getHost());
    }
}
