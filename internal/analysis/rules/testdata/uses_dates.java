import java.time.*;
import java.util.*;
import org.junit.jupiter.api.Test;

class UsesDatesTest {
    @Test void makesADate() {
        Invoice.dueOn(LocalDate.of(2020, 1, 1)); // want
    }

    @Test void makesAList() {
        Invoice.lines(List.of(2020, 1, 1));
    }
}
