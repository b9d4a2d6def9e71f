import { waitFor } from "@testing-library/react";
import { load } from "./shop.js";

test("drops a matcher's promise", () => {
  expect(load("tea")).resolves.toBe(3); // want
});

test("drops a poll", () => {
  waitFor(() => expect(document.title).toBe("Shop")); // want
});

test("asserts in a dropped callback", () => {
  load("tea").then((price) => expect(price).toBe(3)); // want
});

test("asserts in forEach", () => {
  ["tea", "milk"].forEach(async (name) => expect(await load(name)).toBe(3)); // want
});

test("awaits", async () => {
  await expect(load("tea")).resolves.toBe(3);
  await waitFor(() => expect(document.title).toBe("Shop"));
});

test("returns", () => load("tea").then((price) => expect(price).toBe(3)));

test("awaits later", async () => {
  const check = expect(load("nothing")).rejects.toThrow();
  await Promise.all([check, expect(load("tea")).resolves.toBe(3)]);
});

test("ends by its callback", (done) => {
  load("tea").then((price) => {
    expect(price).toBe(3);
    done();
  });
});

test("only records", async () => {
  let seen;
  load("tea").then((price) => (seen = price));
  await waitFor(() => expect(seen).toBe(3));
});
