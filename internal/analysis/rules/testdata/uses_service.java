import org.junit.jupiter.api.Test;

class UsesServiceTest {
    private final Mailer mailer = new Mailer();

    @Test void starts() {
        mailer.start(); // want
    }

    @Test void comparesText() {
        mailer.name().startsWith("a");
    }
}
