import java.net.*;
import org.junit.jupiter.api.Test;

class UsesNetworkTest {
    @Test void listens() throws Exception {
        new ServerSocket(0).close(); // want
    }

    @Test void parsesAnAddress() {
        URI.create("http://localhost/a").getHost();
    }
}
