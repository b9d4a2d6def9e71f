import org.junit.jupiter.api.Test;

class UsesAsyncTest {
    private final Mailer mailer = new Mailer();

    @Test void sendsLater() {
        mailer.sendAsync(); // want
    }

    @Test void sendsNow() {
        mailer.send();
    }
}
