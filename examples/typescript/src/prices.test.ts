import { describe, expect, it } from "vitest";
import { offer, priceOf } from "./prices.js";

describe("prices", () => {
  // Flaky: it fails after the next test, which leaves its offer behind.
  it("are as listed", () => {
    expect(priceOf("tea", 200)).toBe(200);
  });

  it("fall with an offer", () => {
    offer("tea", 50);
    expect(priceOf("tea", 200)).toBe(100);
  });
});
