package mixed;

import static org.junit.Assert.*;

import java.util.*;
import org.junit.Test;

public class ShelfTest {
    @Test public void readsAProperty() {
        assertEquals(List.of("a", "b"), new ArrayList<>(new Shelf().getTitles()));
    }

    @Test public void callsATopLevelFunction() {
        assertEquals(ShelfKt.stamp(), ShelfKt.stamp()); // want clock-read-twice
    }

    @Test public void callsAnExtension() {
        assertEquals("a,b", ShelfKt.inLine(new HashSet<>(List.of("a", "b")))); // want hash-order
    }

    @Test public void setsACompanionsProperty() {
        Shelf.Companion.setOpened(3);
    }

    @Test public void readsAnObject() {
        assertFalse(Lights.INSTANCE.isOn()); // want polluted-state
    }
}
