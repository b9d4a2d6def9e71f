import static org.junit.jupiter.api.Assertions.*;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.gson.Gson;
import org.junit.jupiter.api.Test;

class SerializedTextTest {
    @Test void comparesJsonText() {
        assertEquals("{\"a\":1,\"b\":2}", new Gson().toJson(Tags.all())); // want
    }

    @Test void comparesJsonTrees() throws Exception {
        ObjectMapper mapper = new ObjectMapper();
        assertEquals(mapper.readTree("{\"a\":1,\"b\":2}"), mapper.readTree(new Gson().toJson(Tags.all())));
    }
}
