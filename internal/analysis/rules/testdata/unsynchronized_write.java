import java.util.*;
import java.util.concurrent.*;
import org.junit.jupiter.api.Test;

class UnsynchronizedWriteTest {
    @Test void sharesAPlainList() throws Exception {
        List<Integer> seen = new ArrayList<>(); // root
        new Thread(() -> seen.add(1)).start(); // want
    }

    @Test void sharesAConcurrentList() throws Exception {
        List<Integer> seen = new CopyOnWriteArrayList<>();
        new Thread(() -> seen.add(1)).start();
    }

    @Test void keepsTheListInTheTask() throws Exception {
        new Thread(() -> new ArrayList<>().add(1)).start();
    }
}
