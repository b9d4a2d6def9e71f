import static org.junit.jupiter.api.Assertions.*;
import static org.mockito.Mockito.*;

import java.time.Year;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.mockito.MockedStatic;

class LeakedMockTest {
    @Test void leavesItOpen() {
        mockStatic(Year.class).when(() -> Year.isLeap(1)).thenReturn(true); // want root
    }

    @Test void getsTheMock() {
        assertTrue(Year.isLeap(2024)); // want
    }

    @Test void closesIt() {
        try (MockedStatic<UUID> ids = mockStatic(UUID.class)) {
            assertNull(UUID.randomUUID());
        }
    }

    @Test void getsTheRealClass() {
        assertNotNull(UUID.randomUUID());
    }
}
