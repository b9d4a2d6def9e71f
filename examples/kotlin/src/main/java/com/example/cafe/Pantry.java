package com.example.cafe;

import java.util.HashSet;
import java.util.Set;

public class Pantry {
  private final Set<String> items = new HashSet<>();

  public void stock(String item) {
    items.add(item);
  }

  public Set<String> getItems() {
    return items;
  }
}
