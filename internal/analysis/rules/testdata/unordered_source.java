import static org.mockito.Mockito.*;

import org.junit.jupiter.api.Test;

class UnorderedSourceTest {
    private final Registry registry = mock(Registry.class);

    @Test void expectsTheTextOfTwoMembers() {
        new Settings().saveTo(registry);
        verify(registry).store("{\"width\":1,\"height\":2}");
    }

    @Test void expectsAnyText() {
        new Settings().saveTo(registry);
        verify(registry).store(anyString());
    }
}
