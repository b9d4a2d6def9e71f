import static org.mockito.Mockito.mock;

import org.junit.jupiter.api.Test;

class UsesMocksTest {
    @Test void mocks() {
        Tags.use(mock(Mailer.class)); // want
    }

    @Test void usesTheRealThing() {
        Tags.use(new Mailer());
    }
}
