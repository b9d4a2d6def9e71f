import static org.junit.jupiter.api.Assertions.*;

import java.net.*;
import org.junit.jupiter.api.Test;

class FixedPortTest {
    private final Mailer mailer = new Mailer();

    private static final int PORT = 8080; // root

    @Test void bindsAConstant() throws Exception {
        new ServerSocket(PORT).close(); // want
    }

    @Test void connectsToALocalPort() throws Exception {
        new URL("http://localhost:8080/a").openConnection(); // want
    }

    @Test void bindsAFreePort() throws Exception {
        new ServerSocket(0).close();
    }

    @Test void usesTheNumberOtherwise() {
        assertEquals(8080, mailer.sent());
    }

    @Test void connectsToAnotherMachine() throws Exception {
        new Socket("www.example.org", 8080).close();
    }
}
