import org.junit.jupiter.api.Test;

class UsesUnorderedListingTest {
    @Test void listsFields() {
        Tags.class.getDeclaredFields(); // want
    }

    @Test void listsFiles() {
        Tags.folder().listFiles(); // want
    }

    @Test void looksUpAField() throws Exception {
        Tags.class.getDeclaredField("id");
    }
}
