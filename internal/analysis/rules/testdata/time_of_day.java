import static org.junit.jupiter.api.Assertions.*;

import java.time.*;
import org.junit.jupiter.api.Test;

class TimeOfDayTest {
    @Test void addsAnHour() {
        LocalTime start = LocalTime.now(); // want
        assertTrue(Shift.isValid(start, start.plusHours(1)));
    }

    @Test void addsAnHourToADate() {
        LocalDateTime start = LocalDateTime.now();
        assertTrue(Shift.isValid(start, start.plusHours(1)));
    }
}
