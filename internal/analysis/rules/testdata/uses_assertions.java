import static org.junit.jupiter.api.Assertions.*;

import com.google.common.base.Preconditions;
import org.junit.jupiter.api.Test;

class UsesAssertionsTest {
    private final Mailer mailer = new Mailer();

    @Test void asserts() throws Exception {
        assertTrue(mailer.ready()); // want
    }

    @Test void checksAnArgument() {
        Preconditions.checkNotNull(mailer);
    }
}
