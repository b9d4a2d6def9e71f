import java.util.concurrent.*;
import org.junit.jupiter.api.Test;

class UsesThreadsTest {
    @Test void makesAPool() throws Exception {
        Executors.newFixedThreadPool(2); // want
    }

    @Test void namesItsOwnThread() throws Exception {
        Thread.currentThread().getName();
    }
}
