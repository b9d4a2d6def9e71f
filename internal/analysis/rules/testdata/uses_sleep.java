import org.junit.jupiter.api.Test;

class UsesSleepTest {
    private final Mailer mailer = new Mailer();

    @Test void sleeps() throws Exception {
        Thread.sleep(1); // want
    }

    @Test void asksAboutSleep() {
        mailer.isSleeping();
    }
}
