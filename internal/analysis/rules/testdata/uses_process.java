import org.junit.jupiter.api.Test;

class UsesProcessTest {
    @Test void runsAProgram() throws Exception {
        new ProcessBuilder("ls").start(); // want
    }

    @Test void onlyDescribesOne() throws Exception {
        new ProcessBuilder("ls").command();
    }
}
