import java.util.concurrent.atomic.*;
import org.junit.jupiter.api.Test;

class UsesAtomicsTest {
    private final Mailer mailer = new Mailer();

    @Test void counts() {
        mailer.countIn(new AtomicInteger()); // want
    }

    @Test void countsPlainly() {
        mailer.countIn(new int[1]);
    }
}
