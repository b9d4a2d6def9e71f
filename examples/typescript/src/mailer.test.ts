import { describe, expect, it } from "vitest";
import { Mailer } from "./mailer.js";

describe("the mailer", () => {
  // Flaky: on a busy machine, signing takes longer than the sleep.
  it("sends soon", async () => {
    const mailer = new Mailer();
    mailer.send("ada@example.com");
    await new Promise((resolve) => setTimeout(resolve, 30));
    expect(mailer.sent).toEqual(["ada@example.com"]);
  });

  it("sends in the end", async () => {
    const mailer = new Mailer();
    mailer.send("ada@example.com");
    await expect.poll(() => mailer.sent, { timeout: 10_000 }).toEqual(["ada@example.com"]);
  });
});
