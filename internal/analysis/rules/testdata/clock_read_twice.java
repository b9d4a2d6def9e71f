import static org.junit.jupiter.api.Assertions.*;

import java.time.*;
import org.junit.jupiter.api.Test;

class ClockReadTwiceTest {
    @Test void comparesTwoReadings() {
        Invoice invoice = Invoice.issuedOn(LocalDate.now());
        assertEquals(LocalDate.now(), invoice.date()); // want
    }

    @Test void readsOnce() {
        LocalDate today = LocalDate.now();
        assertEquals(today, Invoice.issuedOn(today).date());
    }
}
