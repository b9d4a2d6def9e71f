package mixed;

import java.util.*;

public class Till {
    private static String currency = "EUR";
    private final Set<String> coins = new HashSet<>(List.of("a", "b"));

    public static String getCurrency() { return currency; }
    public static void setCurrency(String code) { currency = code; }
    public List<String> getCoins() { return new ArrayList<>(coins); }
}
