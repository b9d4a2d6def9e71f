import static org.junit.jupiter.api.Assertions.*;

import java.text.*;
import java.util.*;
import org.junit.jupiter.api.Test;

class DefaultZoneTest {
    @Test void formatsInTheDefaultZone() {
        assertEquals("1970", new SimpleDateFormat("yyyy").format(new Date(0))); // want
    }

    @Test void formatsInUtc() {
        SimpleDateFormat format = new SimpleDateFormat("yyyy");
        format.setTimeZone(TimeZone.getTimeZone("UTC"));
        assertEquals("1970", format.format(new Date(0)));
    }
}
