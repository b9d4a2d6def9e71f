import com.google.gson.Gson;
import org.junit.jupiter.api.Test;

class UsesSerializerTest {
    @Test void writesJson() {
        new Gson().toJson(Tags.all()); // want
    }

    @Test void readsJson() {
        new Gson().fromJson("{}", Tags.class);
    }
}
