import java.util.*;

class Cart {
    private final Map<String, Integer> items = new HashMap<>(); // want

    List<String> names() {
        return new ArrayList<>(items.keySet());
    }
}
