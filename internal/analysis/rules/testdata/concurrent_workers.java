import org.junit.jupiter.api.Test;

class ConcurrentWorkersTest {
    private final Mailer mailer = new Mailer();

    @Test void startsInALoop() throws Exception {
        for (int i = 0; i < 4; i++) {
            new Thread(mailer::send).start(); // want
        }
    }

    @Test void startsTwo() throws Exception {
        new Thread(mailer::send).start(); // want
        new Thread(mailer::receive).start();
    }

    @Test void startsOne() throws Exception {
        new Thread(mailer::send).start();
    }
}
