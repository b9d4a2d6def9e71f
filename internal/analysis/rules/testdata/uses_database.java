import java.sql.*;
import org.junit.jupiter.api.Test;

class UsesDatabaseTest {
    private final Mailer mailer = new Mailer();

    @Test void connects() throws Exception {
        DriverManager.getConnection("jdbc:h2:mem:shop"); // want
    }

    @Test void asksAnotherClass() throws Exception {
        mailer.getConnection();
    }
}
