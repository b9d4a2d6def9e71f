import org.junit.jupiter.api.Test;

class UsesLocksTest {
    private final Mailer mailer = new Mailer();

    @Test void synchronises() {
        synchronized (mailer) { // want
            mailer.send();
        }
    }

    @Test void asksAboutALock() {
        mailer.isLocked();
    }
}
