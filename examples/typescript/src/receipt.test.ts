import { describe, expect, it } from "vitest";
import { dayOf, utcDayOf } from "./receipt.js";

describe("a receipt", () => {
  // Flaky: far enough east or west, it is another day.
  it("shows the local day", () => {
    expect(dayOf(new Date("2024-03-01T10:30:00Z"))).toBe("01/03/2024");
  });

  it("shows the day in UTC", () => {
    expect(utcDayOf(new Date("2024-03-01T10:30:00Z"))).toBe("01/03/2024");
  });
});
